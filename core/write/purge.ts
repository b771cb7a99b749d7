import { comparable, digest } from "../digest.ts";
import type { Memory } from "../memory.ts";
import type { Context } from "../operation.ts";
import type { Erased } from "../parts.ts";
import { giveWay, pagesOf } from "../queue.ts";
import { refKey } from "../space/lookup.ts";
import type { Tombstone } from "../store.ts";
import { readHistory } from "./history.ts";

/** How many memories one commit destroys, before other clients get a turn. */
const PAGE = 200;

export function textDigest(content: string): string {
  return digest(comparable(content));
}

export function refDigest(memory: Pick<Memory, "project" | "thread" | "ref">): string {
  return digest(refKey(memory));
}

/** Tombstones that know memories by uid and, for sources that have none, by each text and by their place in the source. */
export async function tombstonesFor({ parts, space, now }: Context, memories: readonly Memory[]): Promise<Tombstone[]> {
  const digests = new Map(
    memories.map((memory) => [
      memory.id,
      [textDigest(memory.content), memory.ref && refDigest(memory), memory.fingerprint].filter((each) => each !== null),
    ]),
  );
  const entries = await parts.store.revisions(space.name, [...digests.keys()]);
  for await (const page of readHistory(parts.store, space.name, entries)) {
    for (const { id, content } of page) digests.get(id)?.push(textDigest(content));
  }
  return memories.map(({ id, uid }) => ({ uid, digests: digests.get(id) ?? [], purged_at: now }));
}

/** Destroys the memories that the tombstones name. The bytes that they leave on disk are cleared in the background. */
export function purge({ parts, space }: Context, tombstones: readonly Tombstone[], wait = false): Promise<Erased> {
  async function remove(): Promise<void> {
    for (const page of pagesOf(tombstones, PAGE)) {
      await space.write((draft) => draft.removeAll(page));
      await giveWay();
    }
  }
  return parts.eraser.around(remove, wait);
}
