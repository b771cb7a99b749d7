import type { Memory } from "../model/memory.ts";

export const NO_THREAD = -1;

export interface SavedThreads {
  readonly numbers: [string, number][];
  readonly members: number[][];
  readonly threadOf: number[];
}

type MemoryAt = (slot: number) => Memory;

/** Numbers the threads, and keeps each one's slots in the order in which they were said. */
export class ThreadIndex {
  readonly #memoryAt: MemoryAt;
  readonly #numbers: Map<string, number>;
  readonly #members: number[][];
  /** By slot. */
  readonly threadOf: number[];

  constructor(memoryAt: MemoryAt, saved?: SavedThreads) {
    this.#memoryAt = memoryAt;
    this.#numbers = new Map(saved?.numbers);
    this.#members = saved?.members ?? [];
    this.threadOf = saved?.threadOf ?? [];
  }

  /** One more than the highest thread number. */
  get count(): number {
    return this.#members.length;
  }

  add(slot: number, memory: Memory): void {
    this.threadOf[slot] = NO_THREAD;
    if (memory.thread === null) return;
    const key = keyOf(memory);
    const thread = this.#numbers.get(key) ?? this.#members.push([]) - 1;
    this.#numbers.set(key, thread);
    this.threadOf[slot] = thread;
    this.#members[thread].splice(this.#position(thread, memory), 0, slot);
  }

  /** To be called while the slot still holds `memory`. */
  remove(slot: number, memory: Memory): void {
    const thread = this.threadOf[slot];
    if (thread === NO_THREAD) return;
    this.#members[thread].splice(this.#position(thread, memory), 1);
    if (this.#members[thread].length === 0) this.#numbers.delete(keyOf(memory));
    this.threadOf[slot] = NO_THREAD;
  }

  /** A thread's memories, in the order in which they were said. */
  membersOf(place: Pick<Memory, "project" | "thread">): Memory[] {
    return this.#members[this.#numbers.get(keyOf(place)) ?? NO_THREAD]?.map(this.#memoryAt) ?? [];
  }

  /** Up to `count` slots that pass `keep`, said before (−1) or after (1) this one, nearest first. */
  beside(slot: number, step: -1 | 1, count: number, keep: (slot: number) => boolean): number[] {
    const thread = this.threadOf[slot];
    if (thread === NO_THREAD) return [];
    const members = this.#members[thread];
    const found: number[] = [];
    let at = this.#position(thread, this.#memoryAt(slot)) + step;
    for (; at >= 0 && at < members.length && found.length < count; at += step) {
      if (keep(members[at])) found.push(members[at]);
    }
    return found;
  }

  save(): SavedThreads {
    return { numbers: [...this.#numbers], members: this.#members, threadOf: this.threadOf };
  }

  #position(thread: number, { created_at, id }: Memory): number {
    const members = this.#members[thread];
    let low = 0;
    let high = members.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      const other = this.#memoryAt(members[middle]);
      if ((other.created_at - created_at || other.id - id) < 0) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

function keyOf({ project, thread }: Pick<Memory, "project" | "thread">): string {
  return `${project ?? ""}\0${thread}`;
}
