/**
 * A score is the weighted sum of these features, and reads as log-odds. Cosines are z-scores over the visible memories.
 * Words are the IDF of the query's terms that match, in units of a rare term or two. To add a feature, declare it here,
 * compute it in gather.ts or text-features.ts, and run `npm run bench -- fit --write`.
 */
import FITTED_WEIGHTS from "./fitted.json" with { type: "json" };
import type { Signal } from "./hit.ts";

/** Each with the signal that it is shown under. Their weights are in fitted.json. */
const FITTED_FEATURES = {
  /** Finds what is said in other words. */
  cosine: "meaning",
  /** A note says one thing and stands alone, so its meaning counts for more than a message's. */
  noteCosine: "meaning",
  /** The vector of a message of a few words says little. */
  cosineByLength: "meaning",
  /** Makes up for the words that a memory in another script cannot match. */
  foreignCosine: "meaning",

  /** Finds identifiers and names, which embeddings blur. Each counts for less in a longer query. */
  coverage: "words",
  /** Terms in one sentence are about one thing. */
  sentence: "words",
  /** "Elastic" finds "Elasticsearch". */
  prefix: "words",

  /** A reply is about what the other side last said, however many messages ago that was. */
  promptCosine: "neighbours",
  promptWords: "neighbours",
  /** A conversation stays on a subject: the meaning of the two messages to each side. */
  nearCosine: "neighbours",
  /** The terms that a message lacks and that are said within two or four messages of it. */
  nearWords: "neighbours",
  windowWords: "neighbours",

  /** The conversation as a whole is about the query. */
  threadBm25: "thread",
  threadCosine: "thread",
  /** By the log of its messages: a long conversation touches on everything, and each message is less of it. */
  threadLength: "thread",
  /** People open with their news, or with what they want. */
  threadStart: "thread",

  /** The query names who said it. */
  speaker: "speaker",
  /** The query asks about "me", and the user tells of themselves. */
  firstPerson: "speaker",

  /** It was said in or soon after the time that the query names. */
  date: "date",

  /** "Why", "when", "who" or "how many" is asked, and the text has a cause, a time, a name or a number. */
  cause: "form",
  time: "form",
  name: "form",
  number: "form",
  /** By the log of a text's terms, up to a few sentences: "Let me check" and "Sounds good" answer nothing. */
  length: "form",
  /** Past four passages, the best of many is close by chance. */
  sprawl: "form",

  /** It retells what other memories hold, and matches many queries a little. */
  recap: "kind",
} as const satisfies Record<string, Signal>;

/** These come after the first score, or no benchmark has them, so their weights are set by judgement. */
const SET_FEATURES = {
  /** It concerns the file being worked on: enough to settle between like notes. */
  path: { signal: "path", weight: 2 },
  /** From 0 to 1, so that use settles a near tie and no more. */
  strength: { signal: "strength", weight: 0.5 },
  /** Somebody chose to keep it. */
  kept: { signal: "kind", weight: 1 },
  /** The cross-encoder's logit, less the mean of those that it judged. It adds little to a note's own vector. */
  noteLogit: { signal: "reranker", weight: 0.2 },
  messageLogit: { signal: "reranker", weight: 0.55 },
  /** Points of the distance to a better hit that links to it. */
  link: { signal: "graph", weight: 1 },
  /** The points that put a note ahead of the chat on its matter. */
  aheadOfChat: { signal: "kind", weight: 1 },
} as const satisfies Record<string, { signal: Signal; weight: number }>;

export type Feature = keyof typeof FITTED_FEATURES | keyof typeof SET_FEATURES;
export type Weights = Readonly<Record<Feature, number>>;

export const FITTED = Object.keys(FITTED_FEATURES) as Feature[];

function ofSetFeatures<T>(pick: (feature: { signal: Signal; weight: number }) => T): Record<string, T> {
  return Object.fromEntries(Object.entries(SET_FEATURES).map(([name, feature]) => [name, pick(feature)]));
}

export const SIGNAL_OF = { ...FITTED_FEATURES, ...ofSetFeatures(({ signal }) => signal) } as Record<Feature, Signal>;

/** A feature that was never fitted has no weight. */
export const WEIGHTS = {
  ...Object.fromEntries(FITTED.map((name) => [name, 0])),
  ...FITTED_WEIGHTS.score,
  ...ofSetFeatures(({ weight }) => weight),
} as Weights;

/** The weights with one signal turned off, for measuring what it buys. */
export function weightsWithout(signal: Signal): Weights {
  const off = Object.entries(SIGNAL_OF).filter(([, each]) => each === signal);
  return { ...WEIGHTS, ...Object.fromEntries(off.map(([name]) => [name, 0])) };
}
