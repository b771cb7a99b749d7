export interface Line {
  /** Counted from 1. */
  readonly line: number;
  /** Without its line end. Null when it is over the limit; none of it was kept. */
  readonly text: string | null;
}

/** Splits text that comes in chunks at LF, CRLF or CR, and holds at most `limit` characters of it. */
export class LineSplitter {
  readonly #limit: number;
  #line = 1;
  #held: string | null = "";
  #afterReturn = false;

  constructor(limit: number = Number.POSITIVE_INFINITY) {
    this.#limit = limit;
  }

  /** The lines that a chunk completes. An overlong line is reported at once, without waiting for its end. */
  push(chunk: string): Line[] {
    if (!chunk) return [];
    const fresh = this.#afterReturn && chunk.startsWith("\n") ? chunk.slice(1) : chunk;
    this.#afterReturn = chunk.endsWith("\r");
    const pieces = fresh.includes("\r") ? fresh.split(/\r\n?|\n/) : fresh.split("\n");
    const lines: Line[] = [];
    for (const [index, piece] of pieces.entries()) {
      const isLast = index === pieces.length - 1;
      if (this.#held !== null) {
        this.#held = this.#held.length + piece.length > this.#limit ? null : this.#held + piece;
        if (this.#held === null || !isLast) lines.push({ line: this.#line, text: this.#held });
      }
      if (isLast) break;
      this.#held = "";
      this.#line++;
    }
    return lines;
  }

  /** The last line, if it has no line end. */
  end(): Line[] {
    return this.#held ? [{ line: this.#line, text: this.#held }] : [];
  }
}

/** The lines of a stream of text. */
export async function* readLines(
  chunks: AsyncIterable<string> | Iterable<string>,
  limit?: number,
): AsyncGenerator<Line> {
  const splitter = new LineSplitter(limit);
  for await (const chunk of chunks) for (const line of splitter.push(chunk)) yield line;
  yield* splitter.end();
}

/** The lines of a whole text that have something on them. */
export function filledLines(text: string): { line: number; text: string }[] {
  const lines = new LineSplitter().push(`${text}\n`);
  return lines.flatMap(({ line, text }) => (text?.trim() ? [{ line, text }] : []));
}
