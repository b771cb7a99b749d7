import type { Memory, Revision } from "../memory.ts";

/** A memory's present text as a revision, given its history so far. */
export function retire(
  memory: Pick<Memory, "content" | "created_at">,
  history: readonly Revision[],
  at: number,
): Revision {
  const written_at = Math.max(memory.created_at, ...history.map((revision) => revision.replaced_at));
  return { content: memory.content, written_at, replaced_at: at };
}

/** The union of histories, oldest first. It is the same in whichever order they are given. */
export function mergeHistories(...histories: (readonly Revision[])[]): Revision[] {
  const merged = new Map<string, Revision>();
  for (const revision of histories.flat()) {
    const key = `${revision.written_at} ${revision.content}`;
    const known = merged.get(key);
    if (!known || revision.replaced_at < known.replaced_at) merged.set(key, revision);
  }
  return [...merged.values()].sort(
    (a, b) => a.replaced_at - b.replaced_at || a.written_at - b.written_at || (a.content < b.content ? -1 : 1),
  );
}

/** The text that a memory had at a time. */
export function textAt(memory: Memory, history: readonly Revision[], time: number): string {
  return history.find((revision) => revision.replaced_at > time)?.content ?? memory.content;
}
