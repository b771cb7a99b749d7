/** A position in bytes. Reading past their end throws. */
export class Cursor {
  readonly #bytes: Buffer;
  #at: number;

  constructor(bytes: Buffer, at: number = 0) {
    this.#bytes = bytes;
    this.#at = at;
  }

  take(length: number): Buffer {
    if (this.#at < 0 || this.#at + length > this.#bytes.length) throw new Error("a value runs past its block");
    this.#at += length;
    return this.#bytes.subarray(this.#at - length, this.#at);
  }

  /** A little-endian whole number. Eight bytes are exact only for counts and offsets. */
  fixed(length: 1 | 2 | 4 | 8): number {
    return length === 8 ? Number(this.take(8).readBigUInt64LE()) : this.take(length).readUIntLE(0, length);
  }
}

export type Read<T> = (cursor: Cursor) => T;

function leb128(cursor: Cursor, signed: boolean): bigint {
  let value = 0n;
  for (let bits = 7; bits <= 70; bits += 7) {
    const byte = cursor.fixed(1);
    value |= BigInt(byte & 127) << BigInt(bits - 7);
    if (byte < 128) return signed ? BigInt.asIntN(bits, value) : value;
  }
  throw new Error("a number does not end");
}

export const unsigned: Read<bigint> = (cursor) => leb128(cursor, false);
export const signed: Read<bigint> = (cursor) => leb128(cursor, true);
export const count: Read<number> = (cursor) => Number(unsigned(cursor));
export const flag: Read<boolean> = (cursor) => cursor.fixed(1) !== 0;
export const text: Read<string> = (cursor) => cursor.take(count(cursor)).toString();

export function list<T>(item: Read<T>): Read<T[]> {
  return (cursor) => {
    const items: T[] = [];
    for (let left = count(cursor); left > 0; left--) items.push(item(cursor));
    return items;
  };
}

export function nullable<T>(value: Read<T>): Read<T | undefined> {
  return (cursor) => (flag(cursor) ? value(cursor) : undefined);
}

/** For each field, its number in the file and how to read it. */
type Layout = Record<string, readonly [number, Read<unknown>]>;
export type Struct<L extends Layout> = { [Name in keyof L]?: ReturnType<L[Name][1]> };

const END = 0xffff;

/**
 * An object in DuckDB's serialisation: numbered fields, those with default values left out. A field's length is not
 * recorded, so one that the layout lacks cannot be skipped and fails the read. With `last`, it stops after that field.
 */
export function struct<L extends Layout>(layout: L, last?: keyof L): Read<Struct<L>> {
  const fields = new Map(Object.entries(layout).map(([name, [id, read]]) => [id, { name, read }]));
  return (cursor) => {
    const value: Record<string, unknown> = {};
    for (let id = cursor.fixed(2); id !== END; id = cursor.fixed(2)) {
      const field = fields.get(id);
      if (!field) throw new Error(`it has an unknown field, ${id}`);
      value[field.name] = field.read(cursor);
      if (field.name === last) break;
    }
    return value as Struct<L>;
  };
}
