/**
 * What the program must know about an embedder. Each model has its own idea of a high cosine: two unrelated texts get 0
 * from one and 0.7 from another. So every cosine threshold stands in the model's profile, and nowhere else.
 */
export interface Profile {
  /** Put before a query, and before a text that is stored, for a model that was trained with them. */
  readonly queryPrefix: string;
  readonly passagePrefix: string;
  /** Whether a text's vector is the mean of its tokens' states, or its first token's state. */
  readonly pooling: "mean" | "first";
  readonly cosines: Cosines;
}

/** They suit a model that gives unrelated texts a cosine near 0, as most of the sentence-transformers family do. */
const USUAL_COSINES = {
  /** What two texts on different subjects get. */
  unrelated: 0,
  /** Recall: a memory this close is returned, once the query is known to be on topic. */
  related: 0.25,
  /** Recall: a memory this close answers the query, whatever its words. */
  match: 0.5,
  /** Recall: a message this close to a note is on the same matter. */
  same_matter: 0.4,
  /** Recall: results this close are checked for being copies. */
  copy: 0.95,
  /** Writing: notes this close are linked. */
  link: 0.5,
  /** Writing: a new fact is compared with those this close. It is low, as a move shares few words with what it replaces. */
  compared: 0.15,
  /** Writing: a text that names what it takes the place of replaces a fact this close. */
  switched: 0.43,
};

export type Cosines = Readonly<typeof USUAL_COSINES>;

/** Fills in what is not given. The usual thresholds are squeezed into the room between `unrelated` and 1. */
export function cosinesOf(given: Partial<Cosines> = {}): Cosines {
  const { unrelated = 0 } = given;
  const usual = Object.entries(USUAL_COSINES).map(([name, cosine]) => [name, unrelated + cosine * (1 - unrelated)]);
  return { ...Object.fromEntries(usual), ...given };
}

/** A cosine on a scale that is the same for every model: 0 for unrelated texts, and 1 for a match. */
export function likeness(cosine: number, { unrelated, match }: Cosines): number {
  return (cosine - unrelated) / (match - unrelated);
}
