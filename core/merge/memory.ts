import { isCurrent, type Memory, PARTS, type Part, type Revision, type Stamps } from "../model/memory.ts";
import { FIELDS_OF, hasFaded, unfaded } from "./stamps.ts";

/**
 * Joins two versions of one memory, part by part. It is commutative, associative and idempotent, so stores that
 * exchange records end equal, in whatever order and however often those arrive.
 *
 * Ids are `local`'s. The memories that `incoming` points to are named by its `links` record, which comes later.
 */
export function mergeMemories(local: Memory, incoming: Memory): Memory {
  const [ours, theirs] = [unfaded(local), unfaded(incoming)];
  const taken = PARTS.filter((part) => outranks(theirs, ours, part)).flatMap((part) => FIELDS_OF[part]);
  const merged: Memory = {
    ...ours,
    ...Object.fromEntries(taken.map((name) => [name, theirs[name]])),
    created_at: Math.min(ours.created_at, theirs.created_at),
    updated_at: Math.max(ours.updated_at, theirs.updated_at),
    last_accessed_at: Math.max(ours.last_accessed_at, theirs.last_accessed_at),
    recall_count: Math.max(ours.recall_count, theirs.recall_count),
    fingerprint: greater(ours.fingerprint, theirs.fingerprint),
    client: greater(ours.client, theirs.client),
    stamps: latestStamps(ours.stamps, theirs.stamps),
  };
  return {
    ...merged,
    state: isCurrent(merged) && hasFaded(merged) ? "faded" : merged.state,
    superseded_by: merged.valid_to === null ? null : local.superseded_by,
  };
}

/** A version's text as history, now that another has taken its place. */
export function asRevision(old: Memory, successor: Pick<Memory, "stamps" | "created_at">): Revision {
  const written_at = old.stamps.text ?? old.created_at;
  const replaced_at = Math.max(written_at, successor.stamps.text ?? successor.created_at);
  return { content: old.content, written_at, replaced_at };
}

function outranks(one: Memory, other: Memory, part: Part): boolean {
  const lead = (one.stamps[part] ?? 0) - (other.stamps[part] ?? 0);
  return lead === 0 ? tieBreaker(one, part) > tieBreaker(other, part) : lead > 0;
}

/** Of equal stamps, approved beats unapproved, a person's text anyone else's, and withdrawn beats active. */
function tieBreaker(memory: Memory, part: Part): string {
  const portable = FIELDS_OF[part].filter((name) => name !== "superseded_by" && name !== "outdated_by");
  return JSON.stringify(portable.map((name) => memory[name] ?? ""));
}

function greater(one: string | null, other: string | null): string | null {
  return (one ?? "") < (other ?? "") ? other : one;
}

function latestStamps(one: Stamps, other: Stamps): Stamps {
  const latest: Record<string, number> = { ...one };
  for (const [part, stamp] of Object.entries(other)) latest[part] = Math.max(stamp, latest[part] ?? stamp);
  return latest;
}
