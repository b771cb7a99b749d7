/** What an import must not bring in: what was purged, and sessions for which capture was off. */
import { stableUid } from "../hashes.ts";
import type { Catalog } from "../ports/store.ts";
import { refDigest, textDigest } from "../write/purge.ts";
import type { IncomingMemory } from "./incoming.ts";

/**
 * A purged note's uid is dead for good, so its corrected file comes in under one that follows from it, and is found
 * under that one at every later import.
 */
export function livingUid({ tombstones }: Catalog, uid: string): string {
  let living = uid;
  while (tombstones.get(living)?.digests.length) living = stableUid("corrected", living);
  return living;
}

/**
 * Gives a test of whether a record is to stay out. One that has a uid is known by that alone, so the same words in
 * another memory are safe. A file's note is known by what it says, as its uid comes from a name that may change.
 */
export function keptOutBy({ tombstones, optOuts }: Catalog): (incoming: IncomingMemory) => boolean {
  let purged: Set<string> | undefined;
  return ({ record, fields, isCopy }) => {
    if (tombstones.has(fields.uid)) return true;
    if (isCopy) return false;
    const optOut = fields.origin === "captured" ? optOuts.get(fields.thread ?? "") : undefined;
    if (optOut && (optOut.closed || fields.created_at < optOut.since)) return true;
    if (tombstones.size === 0 || (record.uid && !record.fingerprint)) return false;
    purged ??= new Set([...tombstones.values()].flatMap(({ digests }) => digests));
    // A corrected file has its old ref, but a message never changes.
    const place = record.ref && (record.thread || !record.fingerprint) ? refDigest(fields) : undefined;
    return [textDigest(fields.content), record.fingerprint, place].some((each) => each && purged?.has(each));
  };
}
