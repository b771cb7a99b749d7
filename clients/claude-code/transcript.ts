import { type FileHandle, open } from "node:fs/promises";
import { isWorthKeeping } from "../../core/capture/message.ts";
import { sha256 } from "../../core/hashes.ts";
import { releaseMemory } from "../../platform/process.ts";
import { messageOn, type TranscriptMessage } from "./transcript-line.ts";

const CHUNK_BYTES = 1 << 20;
/** A longer line holds images or a tool's output, and is passed over unread. */
const LINE_BYTES = 16 << 20;
/** Nearly all that is read is garbage at once, and the collector by itself lets that grow to the size of the heap. */
const COLLECT_BYTES = 16 << 20;
const FINGERPRINT_BYTES = 4096;
const NEWLINE = 10;

export interface Slice {
  readonly messages: TranscriptMessage[];
  /** Where to read on from. A last line that is still being written stays ahead of it. */
  readonly next: number;
  readonly done: boolean;
}

/** Each line with the offset after it. The last one may lack its end, and then the offset stays before it. */
async function* linesFrom(file: FileHandle, from: number): AsyncGenerator<{ text: string; next: number }> {
  const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
  let parts: Buffer[] = [];
  let next = from;
  for (let position = from; ; ) {
    const { bytesRead } = await file.read(chunk, 0, CHUNK_BYTES, position);
    if (bytesRead === 0) break;
    const bytes = chunk.subarray(0, bytesRead);
    let start = 0;
    for (let end = bytes.indexOf(NEWLINE); end >= 0; start = end + 1, end = bytes.indexOf(NEWLINE, start)) {
      const fits = position + end - next <= LINE_BYTES;
      const text = fits ? Buffer.concat([...parts, bytes.subarray(start, end)]).toString() : "";
      parts = [];
      next = position + end + 1;
      yield { text, next };
    }
    position += bytesRead;
    if (position % COLLECT_BYTES < bytesRead) releaseMemory();
    if (position - next > LINE_BYTES) parts = [];
    else parts.push(Buffer.from(bytes.subarray(start)));
  }
  yield { text: Buffer.concat(parts).toString(), next };
}

/** Reads on from byte `from`, until it has `limit` messages or has passed `maxBytes`. Memory use is bounded. */
export async function readSlice(path: string, from: number, limit: number, maxBytes = Infinity): Promise<Slice> {
  const file = await open(path);
  try {
    const { mtime } = await file.stat();
    const messages: TranscriptMessage[] = [];
    let next = from;
    for await (const line of linesFrom(file, from)) {
      const message = messageOn(line.text.trimStart(), mtime);
      if (message && isWorthKeeping(message)) messages.push(message);
      const advanced = line.next > next;
      next = line.next;
      if (advanced && (messages.length >= limit || next - from >= maxBytes)) return { messages, next, done: false };
    }
    return { messages, next, done: true };
  } finally {
    await file.close();
  }
}

export async function* readTranscript(path: string): AsyncGenerator<TranscriptMessage> {
  for (let slice: Slice = { messages: [], next: 0, done: false }; !slice.done; ) {
    slice = await readSlice(path, slice.next, 200);
    yield* slice.messages;
  }
}

/** Tells the bytes before an offset from others, so that a cursor is not used on a file that was replaced. */
export async function fingerprintAt(path: string, offset: number): Promise<string> {
  const file = await open(path);
  const length = Math.min(offset, FINGERPRINT_BYTES);
  const { buffer, bytesRead } = await file
    .read(Buffer.alloc(length), 0, length, offset - length)
    .finally(() => file.close());
  return sha256(buffer.toString("latin1", 0, bytesRead));
}
