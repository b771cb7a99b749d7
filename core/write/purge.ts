import { comparable, digest } from "../digest.ts";
import type { Memory } from "../memory.ts";
import type { Context } from "../operation.ts";
import type { Draft } from "../space/draft.ts";
import { refKey } from "../space/lookup.ts";

type Recognisable = Pick<Memory, "content" | "project" | "thread" | "ref">;

/** What a tombstone knows a record by when it has no uid: its text, and its place in its source. */
export function digestsOf(memory: Recognisable): string[] {
  const text = digest(comparable(memory.content));
  return memory.ref === null ? [text] : [text, digest(refKey(memory))];
}

/** Destroys memories, leaving tombstones that keep them and their earlier texts out of later imports. */
export async function purge({ parts, now }: Context, draft: Draft, memories: readonly Memory[]): Promise<void> {
  const ids = memories.map((memory) => memory.id);
  const history = await parts.store.history(draft.replica.name, ids);
  for (const memory of memories) {
    const earlier = (history.get(memory.id) ?? []).map(({ content }) => digest(comparable(content)));
    draft.remove(memory.id, {
      uid: memory.uid,
      digests: [...new Set([...digestsOf(memory), ...earlier])],
      purged_at: now,
    });
  }
}

/** Runs a write that purges, then clears the bytes that it left behind. Returns where copies may remain. */
export async function erasing({ parts, space }: Context, write: () => Promise<void>): Promise<string[]> {
  const purgeAndUnload = async (): Promise<void> => {
    await write();
    await space.unload();
  };
  if (parts.eraser) return parts.eraser.around(purgeAndUnload);
  await purgeAndUnload();
  return [];
}
