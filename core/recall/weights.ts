import type { Signal } from "./hit.ts";

/**
 * A score is the weighted sum of these, and reads as log-odds. Cosines are z-scores over the visible memories. Words are
 * the IDF of the query's terms that match, in units of a rare term or two. docs/ranking.md tells how they were chosen.
 */
export const FEATURES = {
  /** Finds what is said in other words. */
  cosine: { signal: "meaning", weight: 0.58 },
  /** Chat has fewer telling words than a note, so its meaning counts for more. */
  spokenCosine: { signal: "meaning", weight: 0.17 },
  /** A note that stands well out of the corpus is the answer more often than its z-score alone tells. */
  standout: { signal: "meaning", weight: 0.8 },
  /** Makes up for the words that a memory in another script cannot match. */
  foreignStandout: { signal: "meaning", weight: 0.7 },

  /** Finds identifiers and names, which embeddings blur. */
  bm25: { signal: "words", weight: 0.3 },
  /** Holding many of the query's terms beats repeating one. */
  coverage: { signal: "words", weight: 1.6 },
  /** A note has no messages around it to lean on, so its own words count for more. */
  ownCoverage: { signal: "words", weight: 1.45 },
  /** Terms in one sentence are about one thing. */
  sentence: { signal: "words", weight: 0.95 },
  /** "Elastic" finds "Elasticsearch". */
  prefix: { signal: "words", weight: 1.3 },

  /** A reply is about what it replies to, and a speaker stays on a subject. */
  previousCosine: { signal: "neighbours", weight: 0.34 },
  earlierCosine: { signal: "neighbours", weight: 0.24 },
  nextCosine: { signal: "neighbours", weight: 0.1 },
  /** The terms that a message lacks and that are said within one, two or four messages of it. */
  previousWords: { signal: "neighbours", weight: 0.35 },
  nearWords: { signal: "neighbours", weight: 0.85 },
  windowWords: { signal: "neighbours", weight: 1.05 },
  /** Whoever brings a subject up tells the most about it. */
  firstMention: { signal: "neighbours", weight: 0.55 },
  /** The message before asked what the query asks. */
  answers: { signal: "neighbours", weight: 1.65 },

  /** The conversation as a whole is about the query. */
  threadBm25: { signal: "thread", weight: 0.3 },
  threadCosine: { signal: "thread", weight: 0.45 },
  /** People open with their news. */
  threadStart: { signal: "thread", weight: 1 },

  /** The query names who said it. */
  speaker: { signal: "speaker", weight: 1.8 },
  /** An assistant's long replies echo the person's words, and are seldom the source unless the query says "you". */
  assistant: { signal: "speaker", weight: -2.3 },

  /** It was said in or soon after the time that the query names; more so when that is a week or less. */
  date: { signal: "date", weight: 2.3 },
  day: { signal: "date", weight: 1 },

  /** It concerns the file being worked on. Set by judgement: enough to settle between like notes. */
  path: { signal: "path", weight: 1.5 },

  /** "When", "who" or "how many" is asked, and the text has a time, a name or a number. */
  time: { signal: "form", weight: 1.5 },
  name: { signal: "form", weight: 1 },
  number: { signal: "form", weight: 1.3 },
  /** What makes a message a statement of fact, and not small talk. */
  ofOneself: { signal: "form", weight: 0.5 },
  specific: { signal: "form", weight: 0.35 },
  dated: { signal: "form", weight: 0.35 },
  length: { signal: "form", weight: 0.55 },
  asks: { signal: "form", weight: -0.35 },
  /** By the log of its passages, up to four: a longer note holds more, while a longer message only matches more. */
  substance: { signal: "form", weight: 0.7 },
  rambling: { signal: "form", weight: -0.6 },
  /** Past four passages, the best of many is close by chance. */
  sprawl: { signal: "form", weight: -0.5 },

  /** Somebody chose to keep it, which puts it ahead of captured chat. */
  kept: { signal: "kind", weight: 1 },
  /** Points of a recap's own score: it retells what other memories hold, and matches many queries a little. */
  recap: { signal: "kind", weight: -0.5 },
  /** The points that put a note ahead of the chat on its matter. */
  aheadOfChat: { signal: "kind", weight: 1 },
  /** The points that put the newer side of a conflict ahead of the older. */
  aheadOfOlder: { signal: "newer", weight: 1 },

  /** Points of the distance to a better hit that links to it. */
  link: { signal: "graph", weight: 1 },
  /** The cross-encoder's logit, less the mean of those that it judged. */
  logit: { signal: "reranker", weight: 0.4 },
  /** From 0 to 1, so that use settles a near tie and no more. */
  strength: { signal: "strength", weight: 0.5 },
} as const satisfies Record<string, { signal: Signal; weight: number }>;

export type Feature = keyof typeof FEATURES;
export type Weights = Readonly<Record<Feature, number>>;

export const WEIGHTS = Object.fromEntries(
  Object.entries(FEATURES).map(([name, { weight }]) => [name, weight]),
) as Weights;

/** The weights with one signal turned off, for measuring what it buys. */
export function weightsWithout(signal: Signal, weights: Weights = WEIGHTS): Weights {
  const off = Object.entries(FEATURES).filter(([, feature]) => feature.signal === signal);
  return { ...weights, ...Object.fromEntries(off.map(([name]) => [name, 0])) };
}
