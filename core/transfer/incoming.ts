import { type Actor, userName } from "../access/actor.ts";
import { sha256, stableUid } from "../hashes.ts";
import { guessCategory } from "../language/category.ts";
import { stampsOfFormatOne, wasChosen, withFading } from "../merge/stamps.ts";
import { INITIAL, isStatement, type Memory, type NewMemory, type Revision } from "../model/memory.ts";
import { PORTABLE, type RecordOf } from "../model/records.ts";
import type { Context } from "../operation.ts";
import { scrubSecrets } from "../scrub/secrets.ts";
import type { LoadedSpace } from "../space/loaded-space.ts";
import { isOfSession } from "../space/lookup.ts";
import type { ImportOptions } from "./outcome.ts";

/** A memory record on its way in, scrubbed and with its gaps filled. */
export interface IncomingMemory {
  record: RecordOf<"memory">;
  fields: NewMemory;
  history: Revision[];
  /** It is another store's copy of a memory, from a snapshot. Any other record is a reading of a source, such as a file. */
  isCopy: boolean;
  /** Set once it is known that the text is new here. */
  vectors?: Float32Array[];
}

/** The same on every machine, so that a session which two of them capture is stored once. */
export function sessionUid(thread: string, ref: string): string {
  return stableUid("session", thread, ref);
}

export function scrubbed(text: string, { verbatim }: ImportOptions): string {
  return verbatim ? text : scrubSecrets(text).text.trim();
}

export function scrubbedHistory(history: readonly Revision[], options: ImportOptions): Revision[] {
  return history
    .map((revision) => ({ ...revision, content: scrubbed(revision.content, options) }))
    .filter(({ content }) => content !== "");
}

/** Approvals and a person's authorship are taken only on trust. Only the keeper may say who else wrote a record. */
export function incomingOf(
  { actor, now }: Context,
  record: RecordOf<"memory">,
  options: ImportOptions,
): IncomingMemory {
  const { id: _, ...stated } = Object.fromEntries(
    PORTABLE.flatMap((name) => (record[name] == null ? [] : [[name, record[name]]])),
  );
  const content = scrubbed(record.content, options);
  const history = scrubbedHistory(record.history ?? [], options);
  const created_at = record.created_at ?? now;
  const fields: NewMemory = {
    ...INITIAL,
    ...stated,
    uid:
      record.uid ??
      (record.origin === "captured" && record.thread && record.ref
        ? sessionUid(record.thread, record.ref)
        : crypto.randomUUID()),
    content,
    category: record.category ?? (isStatement({ kind: record.kind ?? "note" }) ? guessCategory(content) : "fact"),
    user_id: actor.keeper && record.user_id ? userName(record.user_id) : actor.user,
    agent_id: (actor.isAgent ? undefined : record.agent_id) ?? actor.agent,
    origin: (record.origin !== "person" || options.trust ? record.origin : undefined) ?? "imported",
    approved: options.trust && record.approved === true,
    created_at,
    updated_at: record.updated_at ?? created_at,
    // Imported dates are old, and the first sweep would bury them all.
    last_accessed_at: record.last_accessed_at ?? now,
  };
  const isCopy = record.uid != null && (record.stamps != null || record.linked === true);
  return {
    record,
    history,
    isCopy,
    fields: withFading(record.stamps ? clocked(fields) : stamped(fields, history, isCopy)),
  };
}

/** A memory's clock is never behind its stamps, whatever a file says. */
function clocked(fields: NewMemory): NewMemory {
  const { faded: _, ...stamps } = fields.stamps;
  return { ...fields, updated_at: Math.max(fields.updated_at, ...Object.values(stamps)) };
}

function stamped(fields: NewMemory, history: readonly Revision[], isCopy: boolean): NewMemory {
  const oldestFirst = history.toSorted((a, b) => a.replaced_at - b.replaced_at || a.written_at - b.written_at);
  const changedAt = oldestFirst.at(-1)?.replaced_at;
  const fingerprint = fields.fingerprint ?? (oldestFirst.length > 0 ? sha256(oldestFirst[0].content) : null);
  if (isCopy) return clocked({ ...fields, fingerprint, stamps: stampsOfFormatOne(fields, changedAt) });
  const text = changedAt ?? (fields.updated_at > fields.created_at ? fields.updated_at : undefined);
  return clocked({ ...fields, fingerprint, stamps: text === undefined ? {} : { text } });
}

/** The stored memory that a record is a version of: by uid, else by ref. */
export function identify({ lookup }: LoadedSpace, { record, fields }: IncomingMemory): Memory | undefined {
  return lookup.byUid(fields.uid) ?? (record.ref ? lookup.byRef(fields) : undefined);
}

/**
 * What a record that names no stored memory became when it was read before: it has no identity and its text is
 * here, or it is what a memory said before somebody edited or forgot it, and its file may have been renamed since.
 */
export function readBefore(
  { lookup }: LoadedSpace,
  actor: Actor,
  { record, fields, isCopy }: IncomingMemory,
): Memory | undefined {
  const isAnonymous = !record.uid && !record.ref;
  if (isCopy || (!isAnonymous && !record.fingerprint)) return undefined;
  // A forked session copies its parent's lines, with their ids and times.
  const isOriginal = (memory: Memory): boolean => memory.ref === fields.ref && memory.project === fields.project;
  if (isOfSession(fields)) {
    return (
      lookup.byFingerprint(record.fingerprint ?? "", isOriginal) ??
      lookup.byText(
        fields.content,
        (memory) => isOriginal(memory) && memory.fingerprint === null && memory.created_at === fields.created_at,
      )
    );
  }
  const isAlongside = (memory: Memory): boolean =>
    actor.sees(memory) &&
    memory.project === fields.project &&
    memory.visibility === fields.visibility &&
    memory.thread === fields.thread &&
    memory.speaker === fields.speaker &&
    // The same rule for another folder is another rule.
    (fields.kind !== "rule" || String(memory.context_paths) === String(fields.context_paths));
  const isMeant = (memory: Memory): boolean =>
    isAlongside(memory) &&
    (isAnonymous
      ? record.created_at == null || memory.created_at === record.created_at
      : wasChosen(memory, "state") || wasEditedHere(memory));
  const fingerprint = record.fingerprint ?? sha256(fields.content);
  return lookup.byText(fields.content, isMeant) ?? lookup.byFingerprint(fingerprint, isMeant);
}

export function wasEditedHere({ origin }: Memory): boolean {
  return origin === "person" || origin === "agent";
}
