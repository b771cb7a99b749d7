import type { Memory } from "../model/memory.ts";

/** All that decides who sees a memory, and the fields that a count goes by. */
export const TALLIED = [
  "project",
  "state",
  "kind",
  "category",
  "origin",
  "user_id",
  "agent_id",
  "visibility",
  "approved",
  "pinned",
  "muted",
] as const;

export interface Alike {
  /** One of them, without its text. Only its `TALLIED` fields hold for the others. */
  readonly sample: Memory;
  count: number;
}

/** Counts the memories that are alike, so that counting a large space takes a few hundred steps and not one for each. */
export class Tally {
  readonly #groups = new Map<string, Alike>();

  constructor(memories: Iterable<Memory>) {
    for (const memory of memories) this.#add(memory, 1);
  }

  replace(before: Memory | undefined, after: Memory | undefined): void {
    if (after) this.#add(after, 1);
    if (before) this.#add(before, -1);
  }

  /** `passes` may look only at the `TALLIED` fields, or be an actor's `sees`. */
  where(passes: (memory: Memory) => boolean): Alike[] {
    return [...this.#groups.values()].filter(({ sample }) => passes(sample));
  }

  #add(memory: Memory, count: number): void {
    // Whether a repository's note is seen depends on the checkout, so each is a group of its own.
    let key = memory.origin === "repository" ? String(memory.id) : "";
    for (const field of TALLIED) key += `\0${memory[field] ?? ""}`;
    const group = this.#groups.get(key);
    if (!group) this.#groups.set(key, { sample: { ...memory, content: "", context_paths: [] }, count });
    else if (group.count + count === 0) this.#groups.delete(key);
    else group.count += count;
  }
}
