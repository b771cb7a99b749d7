import { closeSync, openSync, readSync } from "node:fs";

const HEADER_BYTES = 4096;
const BLOCK_BYTES = 262_144;
/** Of a block, after its checksum. */
const DATA_BYTES = BLOCK_BYTES - 8;
/** A block of metadata is 64 pages. Each starts with the address of the next. */
const PAGE_BYTES = 4088;
const NOWHERE = 0xffff_ffff_ffff_ffffn;
const STORAGE_VERSION = 64n;
const CACHED_BLOCKS = 32;
const LONGEST_CHAIN = 16_384;

export interface Address {
  /** The page's index in the top byte, and its block below. */
  readonly page: bigint;
  readonly offset: number;
}

/** A DuckDB file as numbered blocks, each checked against its checksum. */
export class Blocks implements Disposable {
  readonly #file: number;
  readonly #cache = new Map<number, Buffer>();

  constructor(path: string) {
    this.#file = openSync(path, "r");
  }

  /** The list of tables, as of the last checkpoint. */
  catalog(): Buffer {
    const main = this.#read(0, HEADER_BYTES);
    const version = main.readBigUInt64LE(4);
    if (version !== STORAGE_VERSION) throw new Error(`it has storage version ${version}`);
    // Checkpoints write the two headers in turn.
    const [first, second] = [this.#read(HEADER_BYTES, HEADER_BYTES), this.#read(2 * HEADER_BYTES, HEADER_BYTES)];
    const header = first.readBigUInt64LE(0) > second.readBigUInt64LE(0) ? first : second;
    return this.metadata({ page: header.readBigUInt64LE(8), offset: 0 });
  }

  block(id: number): Buffer {
    const block = this.#cache.get(id) ?? this.#read(3 * HEADER_BYTES + id * BLOCK_BYTES, BLOCK_BYTES);
    if (this.#cache.size >= CACHED_BLOCKS) this.#cache.clear();
    this.#cache.set(id, block);
    return block;
  }

  /** The metadata from an address to the end of its chain of pages. */
  metadata({ page, offset }: Address): Buffer {
    const pages: Buffer[] = [];
    for (let next = page; next !== NOWHERE; ) {
      const start = Number(next >> 56n) * PAGE_BYTES;
      const bytes = this.block(Number(BigInt.asUintN(56, next))).subarray(start, start + PAGE_BYTES);
      if (pages.push(bytes.subarray(8)) > LONGEST_CHAIN) throw new Error("its metadata does not end");
      next = bytes.readBigUInt64LE(0);
    }
    return Buffer.concat(pages).subarray(Math.max(0, offset - 8));
  }

  /** A string too long for its column's block. It runs on through blocks that each end with the number of the next. */
  longString(id: number, offset: number): Buffer {
    let block = this.block(id);
    const length = block.readUInt32LE(offset);
    const parts = [block.subarray(offset + 4, DATA_BYTES - 8)];
    for (let held = parts[0].length; held < length; held += DATA_BYTES - 8) {
      block = this.block(Number(block.readBigInt64LE(DATA_BYTES - 8)));
      parts.push(block.subarray(0, DATA_BYTES - 8));
    }
    return Buffer.concat(parts, length);
  }

  #read(position: number, length: number): Buffer {
    const words = new BigUint64Array(length / 8);
    if (readSync(this.#file, words, 0, length, position) < length) throw new Error("it is cut off");
    const checksum = words
      .subarray(1)
      .reduce((sum, word) => sum ^ BigInt.asUintN(64, word * 0xbf58476d1ce4e5b9n), 5381n);
    if (checksum !== words[0]) throw new Error("a block does not match its checksum");
    return Buffer.from(words.buffer, 8);
  }

  [Symbol.dispose](): void {
    closeSync(this.#file);
  }
}
