import type { Memory } from "../model/memory.ts";

/** What a score is made of. docs/ranking.md describes each. */
export const SIGNALS = [
  "meaning",
  "words",
  "neighbours",
  "thread",
  "speaker",
  "date",
  "path",
  "form",
  "kind",
  "graph",
  "reranker",
  "strength",
  "newer",
] as const;
export type Signal = (typeof SIGNALS)[number];
export type Signals = Partial<Record<Signal, number>>;

export interface Hit {
  readonly memory: Memory;
  /** Under 1. It orders the hits of one recall, and means nothing across recalls. */
  readonly score: number;
  /** The cosine of the query and the memory's closest passage. Guessed from its words until it is embedded. */
  readonly similarity: number;
  /** 0 to 1. */
  readonly bm25: number;
  /** Which of the memory's passages matches best, counted from 0. */
  readonly passage: number;
  /** Whether it is here only because a better hit links to it. */
  readonly via_graph: boolean;
  /** Whether it is really a match, and so worth reinforcing. */
  readonly match: boolean;
  /** Why it is not to be returned: it is irrelevant, repeats a better hit, or has faded and is not clearly the best. */
  readonly dropped: null | "floor" | "copy" | "faded";
  /** Each signal's share; they sum to the score. */
  readonly signals: Signals;
}

export interface Ranking {
  /** Best first, with the dropped ones in place. */
  readonly hits: Hit[];
  /** The parts that failed and were done without, each as a sentence. */
  readonly degraded: string[];
}
