import * as z from "zod";
import { ROLES } from "../ports/directory.ts";
import { EDGE_KINDS } from "./edge.ts";
import type { Field, FieldName, FieldsLike, Memory, Values } from "./memory.ts";
import { FIELDS, fieldsWhere, PARTS, VISIBILITIES } from "./memory.ts";
import { content, label, paths, time, unit } from "./schemas.ts";
import type { InJson } from "./view.ts";

/** Far enough from the last time that a date can hold for a clock to go on from. */
const LAST_STAMP = 8e15;

/** Whose memories a record joins: a user, or `team:NAME`. Absent, the importer's; only the keeper may name another. */
const owned = { owner: label.nullish() };

const stamp = z.number().min(0).max(LAST_STAMP);

const CHECKS = {
  text: content,
  label,
  paths,
  flag: z.boolean(),
  unit,
  count: z.number().min(0),
  time,
  id: z.int(),
  stamps: z.partialRecord(z.enum([...PARTS, "faded"]), stamp),
} satisfies { [Type in keyof Values]: z.ZodType<Values[Type]> };

type Portable = Exclude<FieldName, FieldsLike<{ reach: "local" }>>;

/** The fields of a memory that a record may have. */
export const PORTABLE = fieldsWhere(({ reach }) => reach !== "local") as Portable[];

const portableFields = Object.fromEntries(
  PORTABLE.map((name) => {
    const { type }: Field = FIELDS[name];
    return [name, (typeof type === "string" ? CHECKS[type] : z.enum(type)).nullish()];
  }),
) as unknown as { [Name in Portable]: z.ZodOptional<z.ZodNullable<z.ZodType<Memory[Name], InJson<Portable>[Name]>>> };

const revisions = z.array(z.object({ content, written_at: time, replaced_at: time }));

const memoryRecord = z.object({
  type: z.literal("memory").optional(),
  ...owned,
  ...portableFields,
  content,
  history: revisions.nullish(),
  /** One base64 string of little-endian float32 for each passage. Used only when the model is the store's. */
  vectors: z.object({ model: z.string(), passages: z.array(z.string()) }).nullish(),
  /** It is a snapshot's: its edges come in a `links` record, so they are not computed again. */
  linked: z.boolean().nullish(),
});

/** A stretch of a history that is too long for its memory's line. It follows that memory. */
const historyRecord = z.object({ type: z.literal("history"), ...owned, uid: label, revisions });

/** What a memory points to. It follows the memories that it names; a name that is not found is dropped. */
const linksRecord = z.object({
  type: z.literal("links"),
  ...owned,
  uid: label,
  /** Of the memory when the record was written. */
  updated_at: time.nullish(),
  superseded_by: label.nullish(),
  outdated_by: label.nullish(),
  /** The stamp that `outdated_by` has. It is passed over where the matter was settled since. */
  outdated_at: stamp.nullish(),
  edges: z.array(z.tuple([label, z.enum(EDGE_KINDS), unit])),
});

const projectRecord = z.object({
  type: z.literal("project"),
  ...owned,
  name: label,
  aliases: z.array(z.string()),
  uids: z.array(label).nullish(),
  /** It is a folder in no repository, which joins a project above it if there is one. */
  loose: z.boolean().nullish(),
  named_at: stamp.nullish(),
});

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

const optOutRecord = z.object({
  type: z.literal("opt-out"),
  ...owned,
  session: label,
  closed: z.boolean(),
  since: time,
});

/**
 * What a session did besides talking. It follows the session's messages, and brings its digest up to date. Capture and
 * the import of a history write these; a snapshot holds the digest itself.
 */
const sessionRecord = z.object({
  type: z.literal("session"),
  ...owned,
  thread: label,
  project: label.nullish(),
  /** When the last of this happened. */
  at: time,
  branch: label.nullish(),
  files: paths,
  commits: z.array(label),
  /** Changes to the model's to-do list, in order. */
  tasks: z.array(
    z.object({
      whole: z.boolean(),
      tasks: z.array(z.object({ id: label.optional(), text: z.string().optional(), done: z.boolean() })),
    }),
  ),
  /** Hashes of the forms of command that worked, each with when it last did. */
  worked: z.record(z.string(), z.number()),
});

/** One line of a snapshot, and what every import format is turned into. */
export const transferRecord = z.discriminatedUnion("type", [
  memoryRecord,
  historyRecord,
  linksRecord,
  projectRecord,
  activityRecord,
  agentRecord,
  memberRecord,
  tombstoneRecord,
  optOutRecord,
  sessionRecord,
]);

/** As written in a file: times are ISO 8601. */
export type TransferRecord = z.input<typeof transferRecord>;
export type MemoryRecord = z.input<typeof memoryRecord>;
/** As checked: times are milliseconds. */
export type CheckedRecord = z.output<typeof transferRecord>;
export type RecordOf<Type extends string> = Extract<CheckedRecord, { type?: Type }>;
