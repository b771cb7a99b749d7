import { type KeywordMatch, matchKeywords } from "../search/bm25.ts";
import type { SearchIndex } from "../search/search-index.ts";
import { termsOf } from "../search/terms.ts";
import type { RankRequest } from "./request.ts";

/** The visible memories' mean vector is taken from this many of them. */
const MEAN_SAMPLE = 128;

/** All that a recall can learn of the visible memories before it has the query's vector. */
export interface Survey {
  /** The index's layout when it was made. */
  readonly layout: number;
  readonly mask: Uint8Array;
  /** In order. */
  readonly queryTerms: readonly string[];
  readonly keywords: KeywordMatch;
  readonly mean: Float32Array;
}

export function surveyOf(index: SearchIndex, { query, visible }: RankRequest): Survey {
  const mask = index.mask(visible);
  const queryTerms = termsOf(query);
  const keywords = matchKeywords(index, queryTerms, mask);
  const mean = index.vectors.mean(everyNth(mask, Math.ceil(keywords.memories / MEAN_SAMPLE)));
  return { layout: index.layout, mask, queryTerms, keywords, mean };
}

function everyNth(mask: Uint8Array, n: number): number[] {
  const slots: number[] = [];
  for (let slot = 0, wait = 0; slot < mask.length; slot++) {
    if (!mask[slot] || wait-- > 0) continue;
    slots.push(slot);
    wait = n - 1;
  }
  return slots;
}
