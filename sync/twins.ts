/**
 * Two machines that read the same transcript or file each give its memory a uid of their own. A tombstone names one of
 * them. The twin is known by the same place in the source together with the same text, and gets a tombstone too.
 */
import type { Memory } from "../core/model/memory.ts";
import type { RecordOf } from "../core/model/records.ts";
import type { Tombstone } from "../core/ports/store.ts";
import { giveWay, pagesOf } from "../core/queue.ts";
import type { LoadedSpace } from "../core/space/loaded-space.ts";
import { refDigest, textDigest } from "../core/write/purge.ts";
import type { Typed } from "./pieces.ts";

type Candidate = Pick<Memory, "uid" | "content" | "project" | "thread" | "ref">;
type Finder = (candidate: Candidate) => RecordOf<"tombstone">[];

/** Built again only when there are more tombstones. */
const finders = new WeakMap<object, { size: number; find: Finder }>();

/** Tombstones for the stored twins of memories that were purged elsewhere. */
export async function twinsHere(
  { index, catalog }: LoadedSpace,
  tombstones: readonly Tombstone[],
): Promise<RecordOf<"tombstone">[]> {
  const fresh = tombstones.filter(({ uid, digests }) => digests.length > 1 && !catalog.tombstones.has(uid));
  const find = finderOf(fresh);
  const found: RecordOf<"tombstone">[] = [];
  for (const page of pagesOf(fresh.length > 0 ? [...index.all()] : [], 2000)) {
    found.push(...page.flatMap(find));
    await giveWay();
  }
  return found;
}

/** Tombstones for the arriving twins of memories that were purged already. */
export function twinsIn({ catalog: { tombstones } }: LoadedSpace, records: Typed<"memory">[]): RecordOf<"tombstone">[] {
  const known = finders.get(tombstones);
  const find = known?.size === tombstones.size ? known.find : finderOf([...tombstones.values()]);
  finders.set(tombstones, { size: tombstones.size, find });
  return (records as Candidate[]).flatMap(find);
}

function finderOf(tombstones: readonly Tombstone[]): Finder {
  const byDigest = new Map(tombstones.flatMap((each) => each.digests.map((digest) => [digest, each])));
  return (candidate) => {
    const twin = candidate.ref && byDigest.size > 0 ? byDigest.get(refDigest(candidate)) : undefined;
    if (!twin || twin.uid === candidate.uid || !twin.digests.includes(textDigest(candidate.content))) return [];
    return [{ type: "tombstone", uid: candidate.uid, digests: [...twin.digests], purged_at: twin.purged_at }];
  };
}
