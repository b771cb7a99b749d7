import { decayRate, peakStrength } from "../forgetting/strength.ts";
import type { Memory } from "../model/memory.ts";
import type { Scanner } from "./scanner.ts";

export interface SavedVectors {
  readonly slotOf: number[];
  readonly firstRow: number[];
  readonly rowCount: number[];
}

export interface VectorMatch {
  /** By slot: its best passage's cosine, and its strength. */
  readonly cosines: Float32Array;
  readonly strengths: Float32Array;
  /** The slots of the best passages, best first, each once. */
  readonly top: number[];
  /** Over all visible passages. */
  readonly count: number;
  readonly sum: number;
  readonly squares: number;
}

const FREE = -1;

export function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

/** Maps memories' slots to the scanner's rows: a run of them, one for each passage. */
export class VectorIndex {
  readonly scanner: Scanner;
  readonly #slotOf: number[];
  readonly #firstRow: number[];
  readonly rowCount: number[];
  /** The last `cosinesTo`, and the slot that was set since. */
  #last: { query: Float32Array; cosines: Float32Array; changed?: number } | undefined;

  constructor(scanner: Scanner, saved?: SavedVectors) {
    this.scanner = scanner;
    this.#slotOf = saved?.slotOf ?? [];
    this.#firstRow = saved?.firstRow ?? [];
    this.rowCount = saved?.rowCount ?? [];
  }

  /** Reuses the slot's rows when they are enough. Those left over are wiped, as a vector gives its text away. */
  set(slot: number, vectors: readonly Float32Array[]): void {
    this.#last = this.#last && this.#last.changed === undefined ? { ...this.#last, changed: slot } : undefined;
    const held = this.#rowsOf(slot);
    for (const row of held) {
      this.scanner.write(row, new Float32Array(this.scanner.width));
      this.#slotOf[row] = FREE;
    }
    const first = held.length > 0 && vectors.length <= held.length ? held[0] : this.scanner.rows;
    for (const [i, vector] of vectors.entries()) {
      this.scanner.write(first + i, vector);
      this.#slotOf[first + i] = slot;
    }
    this.#firstRow[slot] = first;
    this.rowCount[slot] = vectors.length;
  }

  setDecay(slot: number, memory: Memory): void {
    const decay = { peak: peakStrength(memory), rate: decayRate(memory), accessedAt: memory.last_accessed_at };
    for (const row of this.#rowsOf(slot)) this.scanner.setDecay(row, decay);
  }

  /** False for a memory that waits to be embedded. */
  has(slot: number): boolean {
    return this.rowCount[slot] > 0;
  }

  vectorsOf(slot: number): Float32Array[] {
    return this.#rowsOf(slot).map((row) => this.scanner.read(row));
  }

  /** The cosine of a query and the slot's closest passage. */
  cosine(slot: number, query: Float32Array): number {
    return Math.min(1, Math.max(-1, ...this.vectorsOf(slot).map((passage) => dot(passage, query))));
  }

  /** By slot, for all of them. A write asks twice with one vector, to compare and then to link, and scans once. */
  cosinesTo(query: Float32Array): Float32Array {
    const slots = this.rowCount.length;
    if (this.#last?.query !== query) {
      this.#last = { query, cosines: this.match(query, new Uint8Array(slots).fill(1), 0, 0).cosines };
    }
    const { cosines, changed } = this.#last;
    if (changed === undefined) return cosines;
    const current = new Float32Array(slots);
    current.set(cosines);
    current[changed] = this.cosine(changed, query);
    return current;
  }

  /** The mean of the slots' first passages. */
  mean(slots: readonly number[]): Float32Array {
    return this.scanner.mean(slots.filter((slot) => this.has(slot)).map((slot) => this.#firstRow[slot]));
  }

  /** Scans the slots whose `mask` byte is set. `top` comes from the best `passages` passages. */
  match(query: Float32Array, mask: Uint8Array, now: number, passages: number): VectorMatch {
    const slotOf = this.#slotOf;
    const rowMask = new Uint8Array(slotOf.length);
    for (let row = 0; row < rowMask.length; row++) rowMask[row] = slotOf[row] === FREE ? 0 : mask[slotOf[row]];

    const scan = this.scanner.scan(query, rowMask, now, passages);
    const cosines = new Float32Array(mask.length);
    const strengths = new Float32Array(mask.length);
    for (let row = 0, previous = FREE; row < rowMask.length; row++) {
      if (!rowMask[row]) continue;
      const slot = slotOf[row];
      if (slot !== previous || scan.cosines[row] > cosines[slot]) cosines[slot] = scan.cosines[row];
      strengths[slot] = scan.strengths[row];
      previous = slot;
    }
    const top = [...new Set(Array.from(scan.top, (row) => slotOf[row]))];
    return { cosines, strengths, top, count: scan.count, sum: scan.sum, squares: scan.squares };
  }

  save(): SavedVectors {
    return { slotOf: this.#slotOf, firstRow: this.#firstRow, rowCount: this.rowCount };
  }

  #rowsOf(slot: number): number[] {
    const rows: number[] = [];
    for (let i = 0; i < (this.rowCount[slot] ?? 0); i++) rows.push(this.#firstRow[slot] + i);
    return rows;
  }
}
