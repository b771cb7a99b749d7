export const KINDS = ["note", "rule", "episode", "recap", "lesson"] as const;
export const CATEGORIES = ["strategy", "fact", "assumption", "failure"] as const;
export const VISIBILITIES = ["shared", "private"] as const;
export const ORIGINS = ["person", "agent", "captured", "imported", "repository"] as const;
export const STATES = ["active", "faded", "superseded", "forgotten"] as const;

export type Kind = (typeof KINDS)[number];
export type Category = (typeof CATEGORIES)[number];
export type Visibility = (typeof VISIBILITIES)[number];
export type Origin = (typeof ORIGINS)[number];
export type State = (typeof STATES)[number];

/** The parts of a memory that change, and merge, separately. A part is one field, or a few that belong together. */
export const PARTS = [
  "text",
  "state",
  "pin",
  "importance",
  "category",
  "kind",
  "project",
  "paths",
  "author",
  "expiry",
  "muted",
  "outdated",
] as const;
export type Part = (typeof PARTS)[number];

/** When each part last changed (see core/merge/stamps.ts). `faded` is the last access that it had when it faded. */
export type Stamps = Readonly<Partial<Record<Part | "faded", number>>>;

/** What each type of field holds. */
export interface Values {
  text: string;
  label: string;
  paths: readonly string[];
  flag: boolean;
  /** From 0 to 1. */
  unit: number;
  count: number;
  /** Milliseconds since the epoch here, and ISO 8601 in JSON and snapshots. */
  time: number;
  /** A memory's id in this space. */
  id: number;
  stamps: Stamps;
}

export interface Field {
  /** A type, or the words that it may be. */
  readonly type: keyof Values | readonly string[];
  /** What a new memory has unless it is told. A field that starts as null may be null. */
  readonly initial?: unknown;
  /** The part that it merges with. Without one it is set once, or is a count of use. */
  readonly part?: Part;
  /** `local` fields mean nothing in another store and stay out of snapshots. `internal` ones stay out of replies. */
  readonly reach?: "local" | "internal";
}

/** The one declaration of a memory. Its type, its JSON, its line in a snapshot and its merging derive from this. */
export const FIELDS = {
  /** Short, for people; unique within its space. */
  id: { type: "id" },
  /** Identifies the memory across machines. */
  uid: { type: "label" },
  content: { type: "text", part: "text" },
  kind: { type: KINDS, initial: "note", part: "kind" },
  category: { type: CATEGORIES, initial: "fact", part: "category" },
  importance: { type: "unit", initial: 0.5, part: "importance" },
  /** `user:NAME` or `team:NAME`. */
  space: { type: "label", reach: "local" },
  user_id: { type: "label" },
  agent_id: { type: "label", part: "author" },
  visibility: { type: VISIBILITIES, initial: "shared" },
  /** A project's name, or null for a global memory. */
  project: { type: "label", initial: null, part: "project" },
  /** Files, folders or globs that it concerns, relative to the project's root. */
  context_paths: { type: "paths", initial: [], part: "paths" },
  /** Whether a person approved this exact text. It is part of the text, so it never passes to another. */
  approved: { type: "flag", initial: false, part: "text" },
  origin: { type: ORIGINS, initial: "imported", part: "text" },
  /** The conversation or session that it comes from. */
  thread: { type: "label", initial: null },
  speaker: { type: "label", initial: null },
  /** Its id in the source; unique within space, project and thread. */
  ref: { type: "label", initial: null },
  /** The git branch on which it was captured. A digest follows its session to another. */
  branch: { type: "label", initial: null, part: "text" },
  /** The agent client that it was captured from. */
  client: { type: "label", initial: null },
  /** It was captured from a run that a script started, with no person in it. */
  scripted: { type: "flag", initial: false },
  created_at: { type: "time" },
  /** The latest of its stamps, or when it was stored. */
  updated_at: { type: "time" },
  /** When it stopped being true. */
  valid_to: { type: "time", initial: null, part: "state" },
  /** After this it is faded. */
  expires_at: { type: "time", initial: null, part: "expiry" },
  last_accessed_at: { type: "time" },
  /** Fractional, as the neighbours of a recalled memory gain part of one. */
  recall_count: { type: "count", initial: 0 },
  pinned: { type: "flag", initial: false, part: "pin" },
  /** A person asked that hooks never tell it to an agent. A recall still finds it. */
  muted: { type: "flag", initial: false, part: "muted" },
  state: { type: STATES, initial: "active", part: "state" },
  superseded_by: { type: "id", initial: null, part: "state", reach: "local" },
  /** The newer memory that probably changes this one. */
  outdated_by: { type: "id", initial: null, part: "outdated", reach: "local" },
  /** A hash of what its source said, by which it is known again after an edit here or a rename there. */
  fingerprint: { type: "label", initial: null, reach: "internal" },
  stamps: { type: "stamps", initial: {}, reach: "internal" },
} as const satisfies Record<string, Field>;

type Fields = typeof FIELDS;
export type FieldName = keyof Fields;

/** The names of the fields whose declaration has this shape. */
export type FieldsLike<Shape> = { [Name in FieldName]: Fields[Name] extends Shape ? Name : never }[FieldName];

type ValueOf<Declared extends Field> =
  | (Declared["type"] extends readonly (infer Word)[] ? Word : Values[Declared["type"] & keyof Values])
  | (Declared extends { initial: null } ? null : never);

/** One stored memory. A change makes a new object. */
export type Memory = { readonly [Name in keyof Fields]: ValueOf<Fields[Name]> };

/** A memory that has not been given its place yet. */
export type NewMemory = Omit<Memory, "id" | "space">;

/** The names of the fields that pass a test, in the order of their declaration. */
export function fieldsWhere(test: (field: Field) => boolean): FieldName[] {
  return (Object.keys(FIELDS) as FieldName[]).filter((name) => test(FIELDS[name]));
}

/** What a new memory starts with. */
export const INITIAL = Object.fromEntries(
  fieldsWhere((field) => "initial" in field).map((name) => [name, (FIELDS[name] as Field).initial]),
) as Pick<Memory, FieldsLike<{ initial: unknown }>>;

/** A text that a memory held before. */
export interface Revision {
  readonly content: string;
  /** When this text was written. */
  readonly written_at: number;
  /** When another text took its place. */
  readonly replaced_at: number;
}

/** Notes and rules state something, so they can repeat or replace each other. The other kinds only record. */
export function isStatement({ kind }: Pick<Memory, "kind">): boolean {
  return kind === "note" || kind === "rule";
}

export const COMMIT_REF = "commit:";

/** A commit message, from the import of a repository's history. */
export function isCommit({ kind, ref, thread }: Pick<Memory, "kind" | "ref" | "thread">): boolean {
  return kind === "episode" && thread === null && ref?.startsWith(COMMIT_REF) === true;
}

export const DIGEST_REF = "digest";

/** A session's one recap. It is put together from the session's messages, so it keeps no history of its own. */
export function isDigest({ ref, thread }: Pick<Memory, "ref" | "thread">): boolean {
  return ref === DIGEST_REF && thread !== null;
}

/** Whether a memory still holds. A faded one does: it is only out of view. */
export function isCurrent({ state }: Pick<Memory, "state">): boolean {
  return state === "active" || state === "faded";
}

export function hasExpired({ expires_at }: Pick<Memory, "expires_at">, now: number): boolean {
  return expires_at !== null && expires_at < now;
}
