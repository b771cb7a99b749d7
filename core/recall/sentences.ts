import { termsOf } from "../search/terms.ts";

export interface Sentence {
  readonly text: string;
  readonly terms: readonly string[];
}

const SENTENCE_END = /(?<=[.!?])\s+/;
const MOST_CACHED = 1000;
const cache = new Map<string, readonly Sentence[]>();

/** The sentences of a passage, each with its terms. */
export function sentencesOf(passage: string): readonly Sentence[] {
  const known = cache.get(passage);
  if (known) return known;
  const sentences = passage.split(SENTENCE_END).map((text) => ({ text, terms: termsOf(text) }));
  if (cache.size >= MOST_CACHED) cache.clear();
  cache.set(passage, sentences);
  return sentences;
}
