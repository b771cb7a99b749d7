import { comparable, sha256 } from "../hashes.ts";
import type { Memory } from "../model/memory.ts";
import type { Context } from "../operation.ts";
import type { Erased } from "../ports/ports.ts";
import type { Catalog, Tombstone } from "../ports/store.ts";
import { giveWay, pagesOf } from "../queue.ts";
import { refKey } from "../space/lookup.ts";
import { readHistory } from "./history.ts";

/** How many memories one commit destroys, before other clients get a turn. */
const PAGE = 200;

export function textDigest(content: string): string {
  return sha256(comparable(content));
}

export function refDigest(memory: Pick<Memory, "project" | "thread" | "ref">): string {
  return sha256(refKey(memory));
}

export function byDigest(tombstones: Iterable<Tombstone>): Map<string, Tombstone> {
  return new Map([...tombstones].flatMap((each) => each.digests.map((digest) => [digest, each])));
}

const digestsKept = new WeakMap<object, { size: number; digests: Map<string, Tombstone> }>();

/** The tombstone that has each digest. It is worked out again only when there are more of them. */
export function purgedDigests({ tombstones }: Catalog): Map<string, Tombstone> {
  const kept = digestsKept.get(tombstones);
  const digests = kept?.size === tombstones.size ? kept.digests : byDigest(tombstones.values());
  digestsKept.set(tombstones, { size: tombstones.size, digests });
  return digests;
}

/** Tombstones that know memories by uid and, for sources that have none, by each text and by their place in the source. */
export async function tombstonesFor({ ports, space, now }: Context, memories: readonly Memory[]): Promise<Tombstone[]> {
  const digests = new Map(
    memories.map((memory) => [
      memory.id,
      [textDigest(memory.content), memory.ref && refDigest(memory), memory.fingerprint].filter((each) => each !== null),
    ]),
  );
  const entries = await ports.store.revisions(space.name, [...digests.keys()]);
  for await (const page of readHistory(ports.store, space.name, entries)) {
    for (const { id, content } of page) digests.get(id)?.push(textDigest(content));
  }
  return memories.map(({ id, uid }) => ({ uid, digests: digests.get(id) ?? [], purged_at: now }));
}

/** Destroys the memories that the tombstones name. The bytes that they leave on disk are cleared in the background. */
export function purge({ ports, space }: Context, tombstones: readonly Tombstone[], wait = false): Promise<Erased> {
  async function remove(): Promise<void> {
    for (const page of pagesOf(tombstones, PAGE)) {
      await space.write((draft) => draft.removeAll(page));
      await giveWay();
    }
  }
  return ports.eraser.around(remove, wait);
}
