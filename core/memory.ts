export const KINDS = ["note", "rule", "episode", "recap"] as const;
export const CATEGORIES = ["strategy", "fact", "assumption", "failure"] as const;
export const VISIBILITIES = ["shared", "private"] as const;
export const ORIGINS = ["person", "agent", "captured", "imported"] as const;
export const STATES = ["active", "faded", "superseded", "forgotten"] as const;

export type Kind = (typeof KINDS)[number];
export type Category = (typeof CATEGORIES)[number];
export type Visibility = (typeof VISIBILITIES)[number];
export type Origin = (typeof ORIGINS)[number];
export type State = (typeof STATES)[number];

/** One stored memory. Times are milliseconds since the epoch. A change makes a new object. */
export interface Memory {
  /** Short, for people; unique within its space. */
  readonly id: number;
  /** Identifies the memory across machines. */
  readonly uid: string;
  readonly content: string;
  readonly kind: Kind;
  readonly category: Category;
  readonly importance: number;
  /** `user:NAME` or `team:NAME`. */
  readonly space: string;
  readonly user_id: string;
  readonly agent_id: string;
  readonly visibility: Visibility;
  /** A project's name, or null for a global memory. */
  readonly project: string | null;
  /** Files that it concerns, relative to the project's root. */
  readonly context_paths: readonly string[];
  readonly origin: Origin;
  /** Whether a person approved this exact text. */
  readonly approved: boolean;
  readonly thread: string | null;
  readonly speaker: string | null;
  /** Its id in the source; unique within space, project and thread. */
  readonly ref: string | null;
  readonly created_at: number;
  readonly updated_at: number;
  /** When it stopped being true. */
  readonly valid_to: number | null;
  readonly last_accessed_at: number;
  /** Fractional, as the neighbours of a recalled memory gain part of one. */
  readonly recall_count: number;
  readonly pinned: boolean;
  readonly state: State;
  readonly superseded_by: number | null;
}

/** A text that a memory held before. */
export interface Revision {
  readonly content: string;
  /** When this text was written. */
  readonly written_at: number;
  /** When another text took its place. */
  readonly replaced_at: number;
}

/** Notes and rules state something, so they can repeat or replace each other. Episodes and recaps only record. */
export function isStatement({ kind }: Pick<Memory, "kind">): boolean {
  return kind === "note" || kind === "rule";
}

/** Whether a memory still holds. A faded one does: it is only out of view. */
export function isCurrent({ state }: Pick<Memory, "state">): boolean {
  return state === "active" || state === "faded";
}
