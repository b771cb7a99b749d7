import type { Memory } from "../model/memory.ts";
import type { Cosines } from "../profile.ts";
import { bestSlots } from "./best.ts";
import { decodeIndex, encodeIndex, type SavedIndex } from "./index-file.ts";
import { KeywordIndex } from "./keyword-index.ts";
import type { Scanner } from "./scanner.ts";
import { ThreadIndex } from "./thread-index.ts";
import { VectorIndex } from "./vector-index.ts";

export type Visible = (memory: Memory) => boolean;

export interface Near {
  readonly memory: Memory;
  readonly cosine: number;
}

/**
 * Every memory of one space, in all states, with what finds them. Each has a slot, a small number that it keeps for
 * life, so that a recall can hold its scores in flat arrays.
 */
export class SearchIndex {
  /** The thresholds for the model that made its vectors. */
  readonly cosines: Cosines;
  readonly keywords: KeywordIndex;
  readonly vectors: VectorIndex;
  readonly threads: ThreadIndex;
  readonly #memories: (Memory | null)[];
  readonly #slots = new Map<number, number>();

  constructor(scanner: Scanner, cosines: Cosines, saved?: SavedIndex) {
    this.cosines = cosines;
    this.#memories = saved?.memories ?? [];
    this.keywords = new KeywordIndex(saved?.keywords);
    this.vectors = new VectorIndex(scanner, saved?.vectors);
    this.threads = new ThreadIndex((slot) => this.at(slot), saved?.threads);
    if (saved) scanner.load(saved.matrix);
    this.#memories.forEach((memory, slot) => {
      if (memory) this.#slots.set(memory.id, slot);
    });
  }

  /** Throws when the bytes are cut off or from another version; the index is then to be rebuilt from the store. */
  static restore(scanner: Scanner, cosines: Cosines, bytes: Uint8Array): SearchIndex {
    return new SearchIndex(scanner, cosines, decodeIndex(bytes));
  }

  serialize(): Uint8Array {
    return encodeIndex({
      memories: this.#memories,
      keywords: this.keywords.save(),
      threads: this.threads.save(),
      vectors: this.vectors.save(),
      matrix: this.vectors.scanner.save(),
    });
  }

  get size(): number {
    return this.#slots.size;
  }

  get(id: number): Memory | undefined {
    const slot = this.#slots.get(id);
    return slot === undefined ? undefined : this.at(slot);
  }

  *all(): Iterable<Memory> {
    for (const memory of this.#memories) if (memory) yield memory;
  }

  /** Those that pass a test. In a large space this is several times quicker than going through `all`. */
  where(passes: Visible): Memory[] {
    return this.#memories.filter((memory): memory is Memory => memory !== null && passes(memory));
  }

  slotOf(id: number): number | undefined {
    return this.#slots.get(id);
  }

  at(slot: number): Memory {
    const memory = this.#memories[slot];
    if (!memory) throw new RangeError(`Slot ${slot} of the index is empty.`);
    return memory;
  }

  /** Adds or replaces a memory. `vectors`, one for each of its passages, come when its text is new or changed, or later: until then it is found by its words. */
  put(memory: Memory, vectors?: readonly Float32Array[]): void {
    const slot = this.#slots.get(memory.id) ?? this.#memories.length;
    const old = this.#memories[slot];
    if (vectors || !old) this.vectors.set(slot, vectors ?? []);
    this.vectors.setDecay(slot, memory);

    if (!old || old.content !== memory.content || old.speaker !== memory.speaker) {
      if (old) this.keywords.remove(slot, old);
      this.keywords.add(slot, memory);
    }
    if (
      !old ||
      old.thread !== memory.thread ||
      old.project !== memory.project ||
      old.created_at !== memory.created_at
    ) {
      if (old) this.threads.remove(slot, old);
      this.threads.add(slot, memory);
    }
    this.#memories[slot] = memory;
    this.#slots.set(memory.id, slot);
  }

  /** Nothing of the memory stays in the index, or in what it serializes. */
  remove(id: number): void {
    const slot = this.#slots.get(id);
    if (slot === undefined) return;
    this.keywords.remove(slot, this.at(slot));
    this.threads.remove(slot, this.at(slot));
    this.vectors.set(slot, []);
    this.#memories[slot] = null;
    this.#slots.delete(id);
  }

  /** One byte for each slot: 1 where its memory is visible. */
  mask(visible: Visible): Uint8Array {
    const memories = this.#memories;
    const mask = new Uint8Array(memories.length);
    for (let slot = 0; slot < mask.length; slot++) {
      const memory = memories[slot];
      if (memory && visible(memory)) mask[slot] = 1;
    }
    return mask;
  }

  /** Empty for a memory that waits to be embedded. */
  vectorsOf(id: number): Float32Array[] {
    return this.vectors.vectorsOf(this.slotOf(id) ?? -1);
  }

  hasVectors(visible: Visible): boolean {
    return this.#memories.some((memory, slot) => memory !== null && this.vectors.has(slot) && visible(memory));
  }

  /** The `k` visible memories with the closest passages, closest first. */
  nearest(vector: Float32Array, visible: Visible, k: number, above?: number): Near[] {
    const cosines = this.vectors.cosinesTo(vector);
    const isVisible = (slot: number): boolean => this.vectors.has(slot) && visible(this.at(slot));
    return bestSlots(cosines, k, isVisible, above).map((slot) => ({
      memory: this.at(slot),
      cosine: Math.min(1, cosines[slot]),
    }));
  }
}
