/**
 * What a second reading of a source, such as a Markdown file or another product's export, does to its memory.
 * The source may correct itself, but it never undoes what somebody did here.
 */

import { sha256 } from "../hashes.ts";
import { FIELDS_OF, nextStamp, partsChanged, wasChosen } from "../merge/stamps.ts";
import type { Memory } from "../model/memory.ts";
import type { RevisionEntry } from "../ports/store.ts";
import { isOfSession } from "../space/lookup.ts";
import { type IncomingMemory, wasEditedHere } from "./incoming.ts";

const FOLLOWED = ["state", "pin", "importance", "category", "kind", "project", "paths", "expiry"] as const;

export function reread(
  known: Memory,
  history: readonly RevisionEntry[],
  incoming: IncomingMemory,
  now: number,
): Memory {
  const { record, fields } = incoming;
  const isStale = record.updated_at != null && record.updated_at < (known.stamps.text ?? known.created_at);
  const memory = isStale ? known : withStatedFields(known, incoming);
  if (fields.content === known.content) {
    const fingerprint = record.fingerprint ?? known.fingerprint;
    return {
      ...memory,
      fingerprint,
      client: known.client ?? fields.client,
      approved: known.approved || fields.approved,
    };
  }
  if (isStale || !isNews(known, history, incoming)) return memory;
  const stamp = nextStamp(memory.updated_at, record.updated_at ?? now);
  // It was the old text that was forgotten.
  const returns = known.state === "forgotten" && record.state == null;
  return {
    ...memory,
    content: fields.content,
    origin: fields.origin,
    approved: fields.approved,
    fingerprint: record.fingerprint ?? known.fingerprint ?? sha256(known.content),
    ...(returns && { state: "active", valid_to: null, superseded_by: null }),
    updated_at: stamp,
    stamps: { ...memory.stamps, text: stamp, ...(returns && { state: stamp }) },
  };
}

/** A text that the memory had before is news only if the source says that it went back to it, and nobody edited it here. */
function isNews(known: Memory, history: readonly RevisionEntry[], { record, fields }: IncomingMemory): boolean {
  const text = sha256(fields.content);
  if (record.fingerprint != null && record.fingerprint === known.fingerprint) return false;
  if (!history.some((entry) => entry.digest === text)) return true;
  return !wasEditedHere(known) && record.updated_at != null && record.updated_at > known.updated_at;
}

function withStatedFields(known: Memory, { record, fields }: IncomingMemory): Memory {
  // A project may have been renamed here, so a source only ever places a memory that has none.
  const isOpen = (part: (typeof FOLLOWED)[number]): boolean =>
    !wasChosen(known, part) &&
    (part !== "project" || (known.project === null && !isOfSession(known))) &&
    (part !== "kind" || !known.approved);
  const stated = FOLLOWED.filter(isOpen)
    .flatMap((part) => FIELDS_OF[part])
    .filter((name) => (record as Record<string, unknown>)[name === "valid_to" ? "state" : name] != null);
  const after = { ...known, ...Object.fromEntries(stated.map((name) => [name, fields[name as keyof typeof fields]])) };
  const parts = partsChanged(known, after);
  if (parts.length === 0) return known;
  const counted = Object.fromEntries(parts.map((part) => [part, (known.stamps[part] ?? 0) + 1]));
  return { ...after, stamps: { ...known.stamps, ...counted } };
}
