import { open } from "node:fs/promises";
import { releaseAfter } from "./process.ts";

const CHUNK_BYTES = 1 << 18;
/** A longer line holds images or a tool's output, and is given as an empty one. */
const LINE_BYTES = 16 << 20;
const NEWLINE = 10;

export interface PlacedLine {
  readonly text: string;
  /** The offset of its first byte. */
  readonly start: number;
  /** False for a last line that is still being written. */
  readonly isWhole: boolean;
  readonly isTooLong?: boolean;
}

/** The lines of a UTF-8 file from a byte offset on, for files that grow and are read again from where one left off. */
export async function* linesOfFile(path: string, from = 0): AsyncGenerator<PlacedLine> {
  await using file = await open(path);
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let parts: Buffer[] = [];
  let start = from;
  for (let position = from; ; ) {
    const { bytesRead } = await file.read(chunk, 0, CHUNK_BYTES, position);
    if (bytesRead === 0) break;
    const bytes = chunk.subarray(0, bytesRead);
    let at = 0;
    for (let end = bytes.indexOf(NEWLINE); end >= 0; at = end + 1, end = bytes.indexOf(NEWLINE, at)) {
      const fits = position + end - start <= LINE_BYTES;
      const text = fits ? Buffer.concat([...parts, bytes.subarray(at, end)]).toString() : "";
      yield { text, start, isWhole: true, isTooLong: !fits };
      parts = [];
      start = position + end + 1;
    }
    position += bytesRead;
    releaseAfter(bytesRead);
    if (position - start > LINE_BYTES) parts = [];
    else parts.push(Buffer.from(bytes.subarray(at)));
  }
  yield { text: Buffer.concat(parts).toString(), start, isWhole: false };
}
