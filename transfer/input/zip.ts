import { createReadStream } from "node:fs";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { crc32, createInflateRaw } from "node:zlib";
import { MemoryError } from "../../core/errors.ts";
import { IMPORT_LIMITS, tooLargeUnpacked, unpackedLimit } from "../limits.ts";
import { inflated, type Source } from "./source.ts";

const END = Buffer.from("PK\x05\x06");
const ENTRY = 0x02014b50;
const DEFLATED = 8;
/** Stands where the true figure is in a Zip64 record. */
const OVERFLOW = 0xffff_ffff;

function unreadable(cause: string = "is cut off or damaged. Download it again"): MemoryError {
  return new MemoryError("refused", `the zip archive ${cause}.`);
}

function range(path: string, start: number, length: number): Readable {
  if (!Number.isSafeInteger(start + length) || start < 0) throw unreadable();
  return length > 0 ? createReadStream(path, { start, end: start + length - 1 }) : Readable.from([]);
}

async function readRange(path: string, start: number, length: number): Promise<Buffer> {
  const bytes = await buffer(range(path, start, length));
  if (bytes.length < length) throw unreadable();
  return bytes;
}

async function readDirectory(path: string, size: number): Promise<Buffer> {
  const tailLength = Math.min(size, 66_000);
  const tail = await readRange(path, size - tailLength, tailLength);
  const end = tail.lastIndexOf(END);
  if (end === -1 || end + 22 > tail.length) throw unreadable();
  let [length, start] = [tail.readUInt32LE(end + 12), tail.readUInt32LE(end + 16)];
  if (end >= 20 && tail.toString("latin1", end - 20, end - 16) === "PK\x06\x07") {
    const wide = await readRange(path, Number(tail.readBigUInt64LE(end - 12)), 56);
    [length, start] = [Number(wide.readBigUInt64LE(40)), Number(wide.readBigUInt64LE(48))];
  }
  if (length > IMPORT_LIMITS.recordLength) throw unreadable("lists too many files. Unpack it first");
  return readRange(path, start, length);
}

/** An entry's unpacked size, packed size and offset; Zip64 keeps those that overflow in an extra field, in this order. */
function figuresOf(entry: Buffer, extra: Buffer): number[] {
  let at = 0;
  while (at + 4 <= extra.length && extra.readUInt16LE(at) !== 1) at += 4 + extra.readUInt16LE(at + 2);
  at -= 4;
  return [24, 20, 42].map((field) => {
    if (entry.readUInt32LE(field) !== OVERFLOW) return entry.readUInt32LE(field);
    at += 8;
    if (at + 8 > extra.length) throw unreadable();
    return Number(extra.readBigUInt64LE(at));
  });
}

function memberOf(path: string, name: string, entry: Buffer, extra: Buffer): Source {
  const [, size = 0, offset = 0] = figuresOf(entry, extra);
  const method = entry.readUInt16LE(10);
  async function* packed(): AsyncGenerator<Uint8Array> {
    if (entry.readUInt16LE(8) & 1) throw unreadable("is encrypted. Unpack it first");
    if (method !== 0 && method !== DEFLATED) throw unreadable("is not compressed with Deflate. Unpack it first");
    const header = await readRange(path, offset, 30);
    yield* range(path, offset + 30 + header.readUInt16LE(26) + header.readUInt16LE(28), size);
  }
  const stored = { name, size, bytes: packed };
  async function* bytes(): AsyncGenerator<Uint8Array> {
    let checksum = 0;
    for await (const chunk of (method === DEFLATED ? inflated(stored, createInflateRaw) : stored).bytes()) {
      checksum = crc32(chunk, checksum);
      yield chunk;
    }
    if (checksum !== entry.readUInt32LE(16)) throw unreadable();
  }
  return { name, size, bytes };
}

/**
 * A zip archive's files, each read in place when asked for. An export is mostly images and can be gigabytes, so it
 * is neither loaded nor unpacked, and no name in it ever reaches the file system.
 */
export async function zipMembers(path: string, size: number): Promise<Source[]> {
  const directory = await readDirectory(path, size);
  const members: Source[] = [];
  let unpacked = 0;
  for (let at = 0; at < directory.length; ) {
    const entry = directory.subarray(at, at + 46);
    if (entry.length < 46 || entry.readUInt32LE(0) !== ENTRY) throw unreadable();
    const nameEnd = at + 46 + entry.readUInt16LE(28);
    const extra = directory.subarray(nameEnd, nameEnd + entry.readUInt16LE(30));
    const name = directory.toString("utf8", at + 46, nameEnd).replaceAll("\\", "/");
    if (!name.endsWith("/")) members.push(memberOf(path, name, entry, extra));
    unpacked += figuresOf(entry, extra)[0] ?? 0;
    at = nameEnd + extra.length + entry.readUInt16LE(32);
  }
  if (unpacked > unpackedLimit(size)) throw tooLargeUnpacked();
  return members;
}
