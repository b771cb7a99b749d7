/**
 * The corpus is the memories that one recall may see. Raw cosines and BM25 scores mean different things in different
 * stores, so this puts them on scales taken from the corpus itself, and one set of weights serves every store.
 */

import { strengthAt } from "../forgetting/strength.ts";
import { type KeywordMatch, matchKeywords, PRIOR_MEMORIES } from "../search/bm25.ts";
import { productsOf } from "../search/products.ts";
import type { SearchIndex } from "../search/search-index.ts";
import { scriptOf, termsOf } from "../search/terms.ts";
import { NO_THREAD } from "../search/thread-index.ts";
import { dot, type VectorMatch } from "../search/vector-index.ts";
import type { Period } from "./period.ts";
import type { RankRequest } from "./request.ts";

/** How far the cosines of unrelated texts scatter, as a share of the way from them to a match. */
const UNRELATED_DEVIATION = 0.2;
/** What a text that holds all of the query's words usually has, where 1 is a match. */
const LIKENESS_OF_ALL_WORDS = 1.3;
/** Words are measured in units of this many terms that one memory alone holds. */
const UNIT_TERMS = 1.5;
/** Over more passages than this, a text holds the query's words by chance. */
export const COHERENT_PASSAGES = 4;
/** How many of the closest passages are candidates whatever their words. */
const CLOSEST = 16;
/** A conversation is as close to the query as this many of its messages. */
const THREAD_BEST = 3;
/** In messages. */
const USUAL_THREAD = 10;
/** How much of what the query shares with the whole corpus is taken away. Taking it all favours odd memories. */
const COMMON_SHARE = 0.3;
/** The visible memories' mean vector is taken from this many of them. */
const MEAN_SAMPLE = 128;

/** A query measured against every visible memory at once. Everything is by slot, and blind to what is not visible. */
export class CorpusMatch {
  readonly index: SearchIndex;
  readonly request: RankRequest;
  readonly period: Period | undefined;
  readonly mask: Uint8Array;
  /** All zeros when no visible memory has a vector, as the query is then not embedded. */
  readonly vector: Float32Array;
  /** In order. */
  readonly queryTerms: readonly string[];
  /** The weight of all of the query's terms. */
  readonly queryWeight: number;
  readonly script: string;
  readonly keywords: KeywordMatch;
  /** Against the query less what it shares with the whole corpus. */
  readonly vectors: VectorMatch;
  readonly #similarities = new Map<number, number>();
  #threadCosines: Float32Array | undefined;
  readonly #cosine: Scale;
  readonly #thread: Scale;
  readonly #norm: number;
  /** The query's terms that stand for products, as bits. */
  readonly #sorts: number;

  constructor(index: SearchIndex, request: RankRequest, vector: Float32Array, period: Period | undefined) {
    this.index = index;
    this.request = request;
    this.period = period;
    this.vector = vector;
    this.mask = index.mask(request.visible);
    this.queryTerms = termsOf(request.query);
    this.script = scriptOf(request.query);
    this.keywords = matchKeywords(index, this.queryTerms, this.mask);
    const { memories } = this.keywords;
    const mean = index.vectors.mean(everyNth(this.mask, Math.ceil(memories / MEAN_SAMPLE)));
    const share = (COMMON_SHARE * memories) / (memories + 5 * PRIOR_MEMORIES);
    this.vectors = index.vectors.match(distinctive(vector, mean, share), this.mask, request.now, CLOSEST);

    const { count, sum, squares } = this.vectors;
    const { unrelated, match } = index.cosines;
    const prior = { mean: unrelated * (1 - share), deviation: UNRELATED_DEVIATION * (match - unrelated) };
    this.#cosine = scaleOf(
      count + PRIOR_MEMORIES,
      sum + PRIOR_MEMORIES * prior.mean,
      squares + PRIOR_MEMORIES * (prior.mean ** 2 + prior.deviation ** 2),
    );
    this.#thread = threadScale(this.keywords);
    this.#sorts = this.bitsOf(this.queryTerms.filter((term) => productsOf(term).length > 0));
    this.#norm = UNIT_TERMS * Math.log(this.keywords.memories + PRIOR_MEMORIES);
    this.queryWeight = this.keywords.terms.reduce((sum, { idf }) => sum + idf, 0) / this.#norm;
  }

  /** The plain cosine of the query and the memory's closest passage. */
  similarity(slot: number): number {
    const { vectors, cosines } = this.index;
    const cosine = this.#similarities.get(slot) ?? vectors.cosine(slot, this.vector);
    this.#similarities.set(slot, cosine);
    if (!this.#needsGuess(slot)) return cosine;
    return Math.max(cosine, cosines.unrelated + this.#guessedLikeness(slot) * (cosines.match - cosines.unrelated));
  }

  /** The z-score of the memory's closest passage. */
  meaning(slot: number): number {
    const measured = this.index.vectors.has(slot)
      ? (this.vectors.cosines[slot] - this.#cosine.mean) / this.#cosine.deviation
      : 0;
    return this.#needsGuess(slot) ? Math.max(measured, this.#guessedLikeness(slot) / UNRELATED_DEVIATION) : measured;
  }

  strength(slot: number): number {
    return this.index.vectors.has(slot)
      ? this.vectors.strengths[slot]
      : strengthAt(this.index.at(slot), this.request.now);
  }

  /**
   * BM25 in a unit that suits any size of corpus. Its deviation over the corpus will not do as the unit: most scores are
   * zero, so the z-score of a rare word grows with the store until it drowns every other signal.
   */
  passageWords(slot: number): number {
    return this.keywords.passage[slot] / this.#norm;
  }

  words(slot: number): number {
    return this.keywords.whole[slot] / this.#norm;
  }

  /** The weight of the query's terms that the memory holds. In a long text they have to be near each other. */
  coverage(slot: number): number {
    const held = this.weightOf(this.keywords.held[slot]);
    const together = Math.min(held, this.passageWords(slot));
    return together + (held - together) * Math.min(1, COHERENT_PASSAGES / this.index.keywords.passageCount[slot]);
  }

  /** The weight of a set of the query's terms, given as bits, in the same unit. */
  weightOf(bits: number): number {
    let sum = 0;
    for (let rest = bits; rest !== 0; rest &= rest - 1) sum += this.keywords.terms[31 - Math.clz32(rest & -rest)].idf;
    return sum / this.#norm;
  }

  /** Those of the query's terms that are among `terms`, as bits. */
  bitsOf(terms: readonly string[]): number {
    return this.keywords.terms.reduce((bits, { text }, at) => (terms.includes(text) ? bits | (1 << at) : bits), 0);
  }

  /** Those that begin one of `terms`, or begin with one: "photo" and "photograph". */
  prefixBitsOf(terms: readonly string[]): number {
    const begins = (a: string, b: string): boolean => a.length >= 4 && b.startsWith(a) && !/\d/.test(b);
    const related = this.keywords.terms.filter(({ text }) =>
      terms.some((term) => begins(term, text) || begins(text, term)),
    );
    return this.bitsOf(related.map(({ text }) => text));
  }

  /** The z-score of the BM25 of the memory's whole thread. */
  thread(slot: number): number {
    const thread = this.index.threads.threadOf[slot];
    return thread === NO_THREAD ? 0 : (this.keywords.thread[thread] - this.#thread.mean) / this.#thread.deviation;
  }

  /** The log of how many visible messages the memory's thread has, against a usual conversation. */
  threadLength(slot: number): number {
    const thread = this.index.threads.threadOf[slot];
    return thread === NO_THREAD ? 0 : Math.log(this.keywords.threadSize[thread] / USUAL_THREAD);
  }

  /** The mean z-score of the closest messages in the memory's thread. One that is missing counts as average. */
  threadMeaning(slot: number): number {
    const thread = this.index.threads.threadOf[slot];
    if (thread === NO_THREAD) return 0;
    this.#threadCosines ??= this.#closestByThread();
    const closest = this.#threadCosines.subarray(thread * THREAD_BEST, (thread + 1) * THREAD_BEST);
    return (
      (closest.reduce((sum, cosine) => sum + cosine, 0) / THREAD_BEST - this.#cosine.mean) / this.#cosine.deviation
    );
  }

  /** The slot of a memory that is visible. A write may have come since the scan, so it is checked again. */
  visibleSlot(id: number): number | undefined {
    const slot = this.index.slotOf(id);
    return slot !== undefined && this.mask[slot] && this.request.visible(this.index.at(slot)) ? slot : undefined;
  }

  /** The embedder cannot speak for a memory that waits for its vectors, or that names a product of the sort asked for. */
  #needsGuess(slot: number): boolean {
    return (this.keywords.held[slot] & this.#sorts) !== 0 || !this.index.vectors.has(slot);
  }

  /**
   * Such a memory is taken to be as close in meaning as its words suggest. The average meaning would be no fair guess: it
   * would lose to every other memory that shares a word with the query.
   */
  #guessedLikeness(slot: number): number {
    return this.keywords.held[slot] === 0 ? 0 : (LIKENESS_OF_ALL_WORDS * this.coverage(slot)) / this.queryWeight;
  }

  /** A run of the best cosines for each thread, in falling order. */
  #closestByThread(): Float32Array {
    const { threadOf, count } = this.index.threads;
    const { cosines } = this.vectors;
    const best = new Float32Array(count * THREAD_BEST).fill(this.#cosine.mean);
    for (let slot = 0; slot < cosines.length; slot++) {
      if (!this.mask[slot] || threadOf[slot] === NO_THREAD) continue;
      const first = threadOf[slot] * THREAD_BEST;
      let at = first + THREAD_BEST - 1;
      if (cosines[slot] <= best[at]) continue;
      for (; at > first && best[at - 1] < cosines[slot]; at--) best[at] = best[at - 1];
      best[at] = cosines[slot];
    }
    return best;
  }
}

/** Every memory resembles the corpus's mean, so the part of a query that points that way tells few apart. */
function distinctive(query: Float32Array, mean: Float32Array, share: number): Float32Array {
  const amount = (share * dot(query, mean)) / (dot(mean, mean) || 1);
  return query.map((value, i) => value - amount * mean[i]);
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

interface Scale {
  readonly mean: number;
  readonly deviation: number;
}

function scaleOf(count: number, sum: number, squares: number): Scale {
  const mean = sum / count;
  return { mean, deviation: Math.sqrt(Math.max(1e-4, squares / count - mean ** 2)) };
}

function threadScale({ thread, threads }: KeywordMatch): Scale {
  let sum = 0;
  let squares = 0;
  let best = 0;
  for (const score of thread) {
    sum += score;
    squares += score * score;
    best = Math.max(best, score);
  }
  const { mean, deviation } = scaleOf(Math.max(1, threads), sum, squares);
  return { mean, deviation: Math.max(deviation, best / 5, 0.5) };
}
