import { IMPORT_LIMITS } from "../limits.ts";

export interface Line {
  /** Counted from 1. */
  readonly line: number;
  /** Without its line end. Null when it is over the limit; none of it was kept. */
  readonly text: string | null;
}

/** Splits text at LF, CRLF or CR, holding at most `limit` characters. A last line needs no line end. */
export async function* readLines(
  chunks: AsyncIterable<string> | Iterable<string>,
  limit: number = IMPORT_LIMITS.recordLength,
): AsyncGenerator<Line> {
  let line = 1;
  let held: string | null = "";
  let afterReturn = false;
  for await (const chunk of chunks) {
    if (!chunk) continue;
    const fresh: string = afterReturn && chunk.startsWith("\n") ? chunk.slice(1) : chunk;
    afterReturn = chunk.endsWith("\r");
    const pieces = fresh.includes("\r") ? fresh.split(/\r\n?|\n/) : fresh.split("\n");
    for (const [index, piece] of pieces.entries()) {
      if (held !== null) {
        held = held.length + piece.length > limit ? null : held + piece;
        if (held === null) yield { line, text: null };
      }
      if (index === pieces.length - 1) break;
      if (held !== null) yield { line, text: held };
      held = "";
      line++;
    }
  }
  if (held) yield { line, text: held };
}
