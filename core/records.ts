import * as z from "zod";
import { ROLES } from "./directory.ts";
import { EDGE_KINDS } from "./edge.ts";
import { content, label, paths, time, unit } from "./fields.ts";
import { CATEGORIES, KINDS, ORIGINS, STATES, VISIBILITIES } from "./memory.ts";

/** Whose memories a record joins: a user, or `team:NAME`. Absent, the importer's; only the keeper may name another. */
const owned = { owner: label.nullish() };

const memoryRecord = z.object({
  type: z.literal("memory").optional(),
  ...owned,
  content,
  uid: label.nullish(),
  id: z.int().nullish(),
  kind: z.enum(KINDS).nullish(),
  category: z.enum(CATEGORIES).nullish(),
  importance: unit.nullish(),
  user_id: label.nullish(),
  agent_id: label.nullish(),
  visibility: z.enum(VISIBILITIES).nullish(),
  project: label.nullish(),
  context_paths: paths.nullish(),
  origin: z.enum(ORIGINS).nullish(),
  approved: z.boolean().nullish(),
  thread: label.nullish(),
  speaker: label.nullish(),
  ref: label.nullish(),
  created_at: time.nullish(),
  updated_at: time.nullish(),
  valid_to: time.nullish(),
  last_accessed_at: time.nullish(),
  recall_count: z.number().min(0).nullish(),
  pinned: z.boolean().nullish(),
  state: z.enum(STATES).nullish(),
  history: z.array(z.object({ content, written_at: time, replaced_at: time })).nullish(),
  /** One base64 string of little-endian float32 for each passage. Used only when the model is the store's. */
  vectors: z.object({ model: z.string(), passages: z.array(z.string()) }).nullish(),
  /** Its edges come in a `links` record, so they are not computed again. */
  linked: z.boolean().nullish(),
});

/** What a memory points to. It follows the memories that it names; a name that is not found is dropped. */
const linksRecord = z.object({
  type: z.literal("links"),
  ...owned,
  uid: label,
  /** The version of the memory that these belong to. They are passed over if a later one won the merge. */
  updated_at: time.nullish(),
  superseded_by: label.nullish(),
  edges: z.array(z.tuple([label, z.enum(EDGE_KINDS), unit])),
});

const projectRecord = z.object({ type: z.literal("project"), ...owned, name: label, aliases: z.array(z.string()) });

/** The days (YYYY-MM-DD) on which a project was used. A null project stands for the whole space. */
const activityRecord = z.object({
  type: z.literal("activity"),
  ...owned,
  project: label.nullable(),
  days: z.array(z.iso.date()),
});

const agentRecord = z.object({
  type: z.literal("agent"),
  ...owned,
  /** Null for a person's own key. */
  agent_id: label.nullable(),
  /** SHA-256 of the key, in hex. */
  key_hash: z.string().regex(/^[0-9a-f]{64}$/),
  /** Visibilities, and the agents whose memories it may read. Naming none of a sort allows all of that sort. */
  can_read: z.array(label),
  can_write: z.array(z.enum(VISIBILITIES)),
  description: z.string().nullish(),
  created_at: time.nullish(),
  revoked_at: time.nullish(),
});

/** A member of the team that `owner` names. */
const memberRecord = z.object({ type: z.literal("member"), ...owned, user_id: label, role: z.enum(ROLES) });

/** What remains of a purged memory: enough to know it again, and none of its text. */
const tombstoneRecord = z.object({
  type: z.literal("tombstone"),
  ...owned,
  uid: label,
  digests: z.array(z.string()),
  purged_at: time,
});

/** One line of a snapshot, and what every import format is turned into. */
export const transferRecord = z.discriminatedUnion("type", [
  memoryRecord,
  linksRecord,
  projectRecord,
  activityRecord,
  agentRecord,
  memberRecord,
  tombstoneRecord,
]);

/** As written in a file: times are ISO 8601. */
export type TransferRecord = z.input<typeof transferRecord>;
export type MemoryRecord = z.input<typeof memoryRecord>;
/** As checked: times are milliseconds. */
export type CheckedRecord = z.output<typeof transferRecord>;
export type RecordOf<Type extends string> = Extract<CheckedRecord, { type?: Type }>;
