/**
 * Two machines that read the same transcript or file each give its memory a uid of their own. A tombstone names one of
 * them. The twin is known by the same place in the source together with the same text, and gets a tombstone too.
 */
import type { Memory } from "../core/model/memory.ts";
import type { RecordOf } from "../core/model/records.ts";
import type { Tombstone } from "../core/ports/store.ts";
import { giveWay, pagesOf } from "../core/queue.ts";
import type { LoadedSpace } from "../core/space/loaded-space.ts";
import { byDigest, purgedDigests, refDigest, textDigest } from "../core/write/purge.ts";
import type { Typed } from "./pieces.ts";

type Candidate = Pick<Memory, "uid" | "content" | "project" | "thread" | "ref">;

/** Tombstones for the stored twins of memories that were purged elsewhere. */
export async function twinsHere(
  { index, catalog }: LoadedSpace,
  tombstones: readonly Tombstone[],
): Promise<RecordOf<"tombstone">[]> {
  const fresh = tombstones.filter(({ uid, digests }) => digests.length > 1 && !catalog.tombstones.has(uid));
  const purged = byDigest(fresh);
  const found: RecordOf<"tombstone">[] = [];
  for (const page of pagesOf(fresh.length > 0 ? [...index.all()] : [], 2000)) {
    found.push(...page.flatMap((memory) => tombstoneFor(memory, purged)));
    await giveWay();
  }
  return found;
}

/** Tombstones for the arriving twins of memories that were purged already. */
export function twinsIn({ catalog }: LoadedSpace, records: Typed<"memory">[]): RecordOf<"tombstone">[] {
  return (records as Candidate[]).flatMap((record) => tombstoneFor(record, purgedDigests(catalog)));
}

function tombstoneFor(candidate: Candidate, purged: ReadonlyMap<string, Tombstone>): RecordOf<"tombstone">[] {
  const twin = candidate.ref && purged.size > 0 ? purged.get(refDigest(candidate)) : undefined;
  if (!twin || twin.uid === candidate.uid || !twin.digests.includes(textDigest(candidate.content))) return [];
  return [{ type: "tombstone", uid: candidate.uid, digests: [...twin.digests], purged_at: twin.purged_at }];
}
