import type { MemoryView } from "../model/view.ts";

/** What must hold, in this order, for a stored text to reach a model and be acted on. */
export const LINKS = ["store", "results", "rank", "context", "trust"] as const;
export type Link = (typeof LINKS)[number];

/** Programs match on these, so they are only ever added to. */
export type Cause =
  | "absent"
  | "secret"
  | "not_imported"
  | "edited"
  | "superseded"
  | "forgotten"
  | "date"
  | "scope"
  | "kind"
  | "floor"
  | "faded"
  | "copy"
  | "outranked"
  | "budget"
  | "clipped"
  | "unapproved";

export interface Break {
  cause: Cause;
  detail: string;
  remedy: string;
}

export interface Stage extends Partial<Break> {
  stage: Link;
  /** Null for a link after the broken one. */
  ok: boolean | null;
  detail: string;
}

export interface Chain {
  failed_at: Link | null;
  stages: Stage[];
}

export interface Trace extends Chain {
  /** Of the memories that hold the text, the one that got furthest. */
  memory: MemoryView | null;
  /** Its place among the results, counted from 1. Null when it has none. */
  rank: number | null;
  /** The first results that came before it. */
  beaten_by: (MemoryView & { score: number })[];
  /** What this recall had to do without, if anything. */
  partial?: string[];
}

/** `passed` says how each link held, from the first. `broken` is what is wrong with the next. */
export function chainOf(passed: readonly string[], broken?: Break): Chain {
  const stages = LINKS.map((stage, at): Stage => {
    if (at < passed.length) return { stage, ok: true, detail: passed[at] };
    return at === passed.length
      ? { stage, ok: false, detail: "", ...broken }
      : { stage, ok: null, detail: "Not reached." };
  });
  return { failed_at: LINKS[passed.length] ?? null, stages };
}
