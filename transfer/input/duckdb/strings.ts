import type { Blocks } from "./blocks.ts";
import { unpack } from "./numbers.ts";
import { Cursor } from "./serial.ts";

/** Every scheme stacks its strings backwards from an end that the segment's header gives. */
function stacked(data: Buffer, from: number, to: number): Buffer {
  return new Cursor(data, data.readUInt32LE(4) - to).take(to - from);
}

export function plainStrings(data: Buffer, rows: number, blocks: Blocks): string[] {
  let from = 0;
  return Array.from({ length: rows }, (_, row) => {
    const offset = data.readInt32LE(8 + 4 * row);
    const bytes = stacked(data, from, Math.abs(offset));
    from = Math.abs(offset);
    // A negative offset marks the address of a long string.
    if (offset >= 0 || bytes.length === 0) return bytes.toString();
    return blocks.longString(Number(bytes.readBigInt64LE()), bytes.readInt32LE(8)).toString();
  });
}

export function dictionaryStrings(data: Buffer, rows: number): string[] {
  const cursor = new Cursor(data, 8);
  const [offsetsAt, size, width] = [cursor.fixed(4), cursor.fixed(4), cursor.fixed(4)];
  const offset = (index: number): number => data.readUInt32LE(offsetsAt + 4 * Math.max(0, index));
  const dictionary = Array.from({ length: size }, (_, index) =>
    stacked(data, offset(index - 1), offset(index)).toString(),
  );
  return unpack(cursor, rows, width).map((index) => dictionary[Number(index)]);
}

const ESCAPE = 255;

/** FSST: each byte stands for a symbol of up to eight bytes, or escapes the byte after it. */
export function symbolStrings(data: Buffer, rows: number): string[] {
  const cursor = new Cursor(data, 8);
  const width = cursor.fixed(4);
  const table = new Cursor(data, cursor.fixed(4) + 9);
  const counts = table.take(8);
  const symbols = [2, 3, 4, 5, 6, 7, 8, 1].flatMap((length) =>
    Array.from({ length: counts[length - 1] }, () => table.take(length)),
  );
  let from = 0;
  return unpack(cursor, rows, width).map((length) => {
    const codes = stacked(data, from, from + Number(length));
    from += codes.length;
    const parts: Buffer[] = [];
    for (let at = 0; at < codes.length; at++)
      parts.push(codes[at] === ESCAPE ? codes.subarray(++at, at + 1) : symbols[codes[at]]);
    return Buffer.concat(parts).toString();
  });
}
