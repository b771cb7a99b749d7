import { Cursor } from "./serial.ts";

/** `count` numbers of `width` bits each, lowest bit first. They are stored in groups of 32. */
export function unpack(cursor: Cursor, count: number, width: number): bigint[] {
  const bytes = cursor.take(Math.ceil(count / 32) * 4 * width);
  let [held, bits, at] = [0n, 0, 0];
  return Array.from({ length: count }, () => {
    for (; bits < width; bits += 8) held |= BigInt(bytes[at++]) << BigInt(bits);
    const value = BigInt.asUintN(width, held);
    held >>= BigInt(width);
    bits -= width;
    return value;
  });
}

/** The next value, as a signed whole number of `size` bytes. A float is read as its bits. */
function next(cursor: Cursor, size: number): bigint {
  return size === 8 ? cursor.take(8).readBigInt64LE() : BigInt(cursor.take(4).readInt32LE());
}

/** Decodes each run of a segment. Their addresses are listed backwards from the offset that the segment starts with. */
function byRuns(data: Buffer, rows: number, run: number, decode: (entry: number, count: number) => bigint[]): bigint[] {
  const listEnd = data.readUInt32LE();
  return Array.from({ length: Math.ceil(rows / run) }, (_, index) =>
    decode(data.readUInt32LE(listEnd - 4 * (index + 1)), Math.min(run, rows - index * run)),
  ).flat();
}

export function plainNumbers(data: Buffer, rows: number, size: number): bigint[] {
  const cursor = new Cursor(data);
  return Array.from({ length: rows }, () => next(cursor, size));
}

export function runLengths(data: Buffer, rows: number, size: number): bigint[] {
  const cursor = new Cursor(data);
  const lengths = new Cursor(data, cursor.fixed(8));
  const values: bigint[] = [];
  while (values.length < rows) {
    const value = next(cursor, size);
    for (let left = lengths.fixed(2); left > 0; left--) values.push(value);
  }
  return values;
}

const MODES = [undefined, undefined, "constant", "steps", "deltas", "offsets"] as const;

export function bitPacked(data: Buffer, rows: number, size: number): bigint[] {
  return byRuns(data, rows, 2048, (entry, count) => {
    const mode = MODES[entry >>> 24];
    if (!mode) throw new Error("its numbers are packed in an unknown way");
    const cursor = new Cursor(data, entry & 0xff_ffff);
    const base = next(cursor, size);
    if (mode === "constant") return Array(count).fill(base);
    const second = next(cursor, size);
    if (mode === "steps") return Array.from({ length: count }, (_, index) => base + second * BigInt(index));
    let previous = mode === "deltas" ? next(cursor, size) : 0n;
    return unpack(cursor, count, Number(second & 0xffn)).map((packed) => {
      const value = BigInt.asIntN(size * 8, previous + base + packed);
      if (mode === "deltas") previous = value;
      return value;
    });
  });
}

/** Puts in the values that did not fit a run's scheme. They follow it, and their positions follow them. */
function patch(cursor: Cursor, values: bigint[], count: number, read: () => bigint): bigint[] {
  for (const exception of Array.from({ length: count }, read)) values[cursor.fixed(2)] = exception;
  return values;
}

/** ALP: floats as whole numbers and a power of ten. */
export function decimalFloats(data: Buffer, rows: number): bigint[] {
  const float = new Float32Array(1);
  const bits = new Int32Array(float.buffer);
  return byRuns(data, rows, 1024, (entry, count) => {
    const cursor = new Cursor(data, entry);
    const [exponent, factor, exceptions] = [cursor.fixed(1), cursor.fixed(1), cursor.fixed(2)];
    if (exponent > 10) throw new Error("its floats are packed in an unknown way");
    const base = next(cursor, 8);
    const values = unpack(cursor, count, cursor.fixed(1)).map((packed) => {
      const whole = Math.fround(Number(BigInt.asIntN(64, base + packed)));
      float[0] = Math.fround(whole * Math.fround(10 ** factor)) * Math.fround(10 ** -exponent);
      return BigInt(bits[0]);
    });
    return patch(cursor, values, exceptions, () => next(cursor, 4));
  });
}

/** ALP-RD: a float's high bits come from a small dictionary, and its low bits are stored as they are. */
export function splitFloats(data: Buffer, rows: number): bigint[] {
  const header = new Cursor(data, 4);
  const [lowWidth, indexWidth] = [header.fixed(1), header.fixed(1)];
  const dictionary = Array.from({ length: header.fixed(1) }, () => BigInt(header.fixed(2)));
  return byRuns(data, rows, 1024, (entry, count) => {
    const cursor = new Cursor(data, entry);
    const exceptions = cursor.fixed(2);
    const high = unpack(cursor, count, indexWidth).map((index) => dictionary[Number(index)] ?? 0n);
    const low = unpack(cursor, count, lowWidth);
    patch(cursor, high, exceptions, () => BigInt(cursor.fixed(2)));
    return low.map((bits, index) => BigInt.asIntN(32, (high[index] << BigInt(lowWidth)) | bits));
  });
}
