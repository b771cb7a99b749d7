import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { pipeline, Readable, type Transform } from "node:stream";
import { createGunzip } from "node:zlib";
import { codeOf, MemoryError } from "../../core/errors.ts";
import { SNAPSHOT_START, tooLargeUnpacked, unpackedLimit } from "../limits.ts";

/** Bytes that can be read more than once, since an import looks a file over before it stores anything. */
export interface Source {
  /** What messages call it. */
  readonly name: string;
  /** As stored, which for packed data is less than `bytes` gives. */
  readonly size: number;
  /** Set when a file holds exactly these bytes. */
  readonly path?: string;
  readonly modified?: number;
  bytes(): AsyncIterable<Uint8Array>;
}

export async function fileSource(path: string, name: string = path): Promise<Source> {
  const { size, mtime } = await stat(path);
  return { name, size, path, modified: mtime.getTime(), bytes: () => createReadStream(path) };
}

export function bufferSource(name: string, buffer: Uint8Array): Source {
  return { name, size: buffer.length, bytes: () => Readable.from(slices(buffer)) };
}

function* slices(buffer: Uint8Array): Generator<Uint8Array> {
  const step = 65_536;
  for (let start = 0; start < buffer.length; start += step) yield buffer.subarray(start, start + step);
}

/** The first `length` bytes, or all if there are fewer. */
export async function headOf(source: Source, length: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  let held = 0;
  for await (const chunk of source.bytes()) {
    chunks.push(chunk);
    held += chunk.length;
    if (held >= length) break;
  }
  return Buffer.concat(chunks, Math.min(held, length));
}

/** What a gzip file holds, whatever its name. Anything else is returned as it is. */
export async function gunzipped(source: Source): Promise<Source> {
  const [first, second] = await headOf(source, 2);
  return first === 0x1f && second === 0x8b ? inflated(source, createGunzip) : source;
}

/** A packed source's content, within the limit on unpacked size. */
export function inflated(packed: Source, createInflater: (options: { chunkSize: number }) => Transform): Source {
  const limit = unpackedLimit(packed.size);
  async function* bytes(): AsyncGenerator<Uint8Array> {
    let total = 0;
    let isSnapshot: boolean | undefined;
    try {
      // A failure on either side destroys the inflater, so the loop reports it.
      for await (const chunk of pipeline(packed.bytes(), createInflater({ chunkSize: 65_536 }), () => {})) {
        total += chunk.length;
        isSnapshot ??= chunk.toString("latin1", 0, SNAPSHOT_START.length) === SNAPSHOT_START;
        if (total > limit && !isSnapshot) throw tooLargeUnpacked();
        yield chunk;
      }
    } catch (cause) {
      if (!codeOf(cause)?.startsWith("Z_")) throw cause;
      throw new MemoryError("refused", "its compressed data is cut off or damaged. Copy or export it again.", {
        cause,
      });
    }
  }
  return { name: packed.name, size: packed.size, modified: packed.modified, bytes };
}
