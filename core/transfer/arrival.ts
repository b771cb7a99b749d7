import { type Actor, userName } from "../access.ts";
import { guessCategory } from "../language/category.ts";
import { isStatement, type Memory, type Revision } from "../memory.ts";
import type { Context } from "../operation.ts";
import type { RecordOf } from "../records.ts";
import { scrubSecrets } from "../scrub/secrets.ts";
import type { Replica } from "../space/replica.ts";

/** A memory record on its way in, scrubbed and with its gaps filled. */
export interface Arrival {
  record: RecordOf<"memory">;
  fields: Omit<Memory, "id" | "space">;
  history: Revision[];
  /** Set once it is known that the text is new here. */
  vectors?: Float32Array[];
}

/** Approvals and a person's authorship are taken only on trust. Only the keeper may say who else wrote a record. */
export function arrivalOf({ actor, now }: Context, record: RecordOf<"memory">, trust: boolean): Arrival {
  const content = scrubSecrets(record.content).text.trim();
  const kind = record.kind ?? "note";
  const origin = record.origin ?? "imported";
  const created_at = record.created_at ?? now;
  return {
    record,
    history: (record.history ?? []).map((revision) => ({ ...revision, content: scrubSecrets(revision.content).text })),
    fields: {
      uid: record.uid ?? crypto.randomUUID(),
      content,
      kind,
      category: record.category ?? (isStatement({ kind }) ? guessCategory(content) : "fact"),
      importance: record.importance ?? 0.5,
      user_id: actor.keeper && record.user_id ? userName(record.user_id) : actor.user,
      agent_id: (actor.isAgent ? undefined : record.agent_id) ?? actor.agent,
      visibility: record.visibility ?? "shared",
      project: record.project ?? null,
      context_paths: record.context_paths ?? [],
      origin: origin === "person" && !trust ? "imported" : origin,
      approved: trust && record.approved === true,
      thread: record.thread ?? null,
      speaker: record.speaker ?? null,
      ref: record.ref ?? null,
      created_at,
      updated_at: record.updated_at ?? created_at,
      valid_to: record.valid_to ?? null,
      // Imported dates are old, and the first sweep would bury them all.
      last_accessed_at: record.last_accessed_at ?? now,
      recall_count: record.recall_count ?? 0,
      pinned: record.pinned ?? false,
      state: record.state ?? "active",
      superseded_by: null,
    },
  };
}

/** The stored memory that a record repeats: by uid, else by ref, else by equal text and date. */
export function repeatOf({ lookup }: Replica, actor: Actor, { record, fields }: Arrival): Memory | undefined {
  const identified =
    (record.uid ? lookup.byUid(record.uid) : undefined) ?? (record.ref ? lookup.byRef(fields) : undefined);
  if (identified || record.uid || record.ref) return identified;
  return lookup.byText(
    fields.content,
    (memory) =>
      actor.sees(memory) &&
      (record.created_at == null || memory.created_at === record.created_at) &&
      memory.project === fields.project &&
      memory.visibility === fields.visibility &&
      memory.thread === fields.thread &&
      memory.speaker === fields.speaker &&
      // The same rule for another folder is another rule.
      (fields.kind !== "rule" || String(memory.context_paths) === String(fields.context_paths)),
  );
}
