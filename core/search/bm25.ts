import { COUNT_BITS, COUNT_MASK } from "./keyword-index.ts";
import { productsOf } from "./products.ts";
import type { SearchIndex } from "./search-index.ts";
import { isEveryday } from "./terms.ts";
import { NO_THREAD } from "./thread-index.ts";

const K1 = 1.2;
/** Lower than the usual 0.75: a longer message tends to say more, not to repeat itself. */
const B = 0.4;

/** A long prompt is searched by its rarest terms. Each has a bit in a 32-bit number. */
const MOST_TERMS = 32;

/** A few memories say little about what is usual, so statistics start from this many imagined, unrelated ones. */
export const PRIOR_MEMORIES = 20;

/** The share of its IDF that a word like "day" or "make" keeps. */
const EVERYDAY_WEIGHT = 0.6;

export interface Term {
  readonly text: string;
  /** How many visible memories hold it. */
  readonly frequency: number;
  readonly idf: number;
}

/** BM25 at three grains. Every statistic is taken over the visible memories alone. */
export interface KeywordMatch {
  /** By slot: the score of its best passage, and of its whole text. */
  readonly passage: Float32Array;
  readonly whole: Float32Array;
  /** By slot: one bit for each of `terms`, set when it holds the term. */
  readonly held: Int32Array;
  /** By passage. */
  readonly byPassage: Float32Array;
  /** By thread: the score of all its text as one document. */
  readonly thread: Float32Array;
  /** By thread: how many of its messages are visible. */
  readonly threadSize: Int32Array;
  /** The query's terms, rarest first; those that no memory holds come last. */
  readonly terms: readonly Term[];
  /** How many memories and threads are visible. */
  readonly memories: number;
  readonly threads: number;
}

export function inverseFrequency(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}

function weightOf(term: string, holders: number, total: number): number {
  return inverseFrequency(Math.max(1, holders), total + PRIOR_MEMORIES) * (isEveryday(term) ? EVERYDAY_WEIGHT : 1);
}

function saturate(count: number, relativeLength: number): number {
  return (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));
}

export function matchKeywords(index: SearchIndex, query: readonly string[], mask: Uint8Array): KeywordMatch {
  const { slotOf, passageLength, length } = index.keywords;
  const { threadOf } = index.threads;
  const sizes = measure(index, mask);
  const postingsByTerm = new Map([...new Set(query)].map((text) => [text, postingsOf(index, text)]));
  const terms = [...postingsByTerm]
    .map(([text, postings]) => ({ text, frequency: frequencyOf(index, postings, mask) }))
    .sort((a, b) => Number(a.frequency === 0) - Number(b.frequency === 0) || a.frequency - b.frequency)
    .slice(0, MOST_TERMS)
    .map((term) => ({ ...term, idf: weightOf(term.text, term.frequency, sizes.memories) }));
  const byPassage = new Float32Array(slotOf.length);
  const threadCounts = new Float32Array(sizes.threadLength.length);
  const match: KeywordMatch = {
    passage: new Float32Array(mask.length),
    whole: new Float32Array(mask.length),
    held: new Int32Array(mask.length),
    byPassage,
    thread: new Float32Array(threadCounts.length),
    threadSize: sizes.threadSize,
    terms,
    memories: sizes.memories,
    threads: sizes.threads,
  };

  for (const [position, { text, idf }] of terms.entries()) {
    const postings = postingsByTerm.get(text) ?? [];
    const threads: number[] = [];
    for (let i = 0, count = 0; i < postings.length; i++) {
      const passage = postings[i] >> COUNT_BITS;
      const slot = slotOf[passage];
      if (!mask[slot]) continue;
      const here = postings[i] & COUNT_MASK;
      byPassage[passage] += idf * saturate(here, passageLength[passage] / sizes.meanPassage);
      if (byPassage[passage] > match.passage[slot]) match.passage[slot] = byPassage[passage];
      count += here;
      if (i + 1 < postings.length && slotOf[postings[i + 1] >> COUNT_BITS] === slot) continue;

      match.held[slot] |= 1 << position;
      match.whole[slot] += idf * saturate(count, length[slot] / sizes.meanMemory);
      const thread = threadOf[slot];
      if (thread !== NO_THREAD) {
        if (threadCounts[thread] === 0) threads.push(thread);
        threadCounts[thread] += count;
      }
      count = 0;
    }
    const threadIdf = inverseFrequency(threads.length, sizes.threads);
    for (const thread of threads) {
      match.thread[thread] += threadIdf * saturate(threadCounts[thread], sizes.threadLength[thread] / sizes.meanThread);
      threadCounts[thread] = 0;
    }
  }
  return match;
}

/** The passages that hold a term, or a product that it stands for. */
function postingsOf({ keywords }: SearchIndex, term: string): readonly number[] {
  const products = productsOf(term);
  if (products.length === 0) return keywords.postings(term);
  const all = [term, ...products].flatMap((each) => keywords.postings(each)).sort((a, b) => a - b);
  return all.filter((posting, at) => posting >> COUNT_BITS !== (all[at + 1] ?? -1) >> COUNT_BITS);
}

/** How many visible memories hold a term. */
function frequencyOf(index: SearchIndex, postings: readonly number[], mask: Uint8Array): number {
  const { slotOf } = index.keywords;
  let holders = 0;
  for (let i = 0, previous = -1; i < postings.length; i++) {
    const slot = slotOf[postings[i] >> COUNT_BITS];
    if (slot !== previous) holders += mask[slot];
    previous = slot;
  }
  return holders;
}

interface Sizes {
  readonly memories: number;
  readonly threads: number;
  /** In messages, and in terms. */
  readonly threadSize: Int32Array;
  readonly threadLength: Float32Array;
  readonly meanPassage: number;
  readonly meanMemory: number;
  readonly meanThread: number;
}

function measure(index: SearchIndex, mask: Uint8Array): Sizes {
  const { length, passageCount } = index.keywords;
  const { threadOf } = index.threads;
  const threadLength = new Float32Array(index.threads.count);
  const threadSize = new Int32Array(index.threads.count);
  let memories = 0;
  let passages = 0;
  let terms = 0;
  let threads = 0;
  let threadTerms = 0;
  for (let slot = 0; slot < mask.length; slot++) {
    if (!mask[slot]) continue;
    memories++;
    passages += passageCount[slot];
    terms += length[slot];
    const thread = threadOf[slot];
    if (thread === NO_THREAD) continue;
    threadSize[thread]++;
    if (length[slot] === 0) continue;
    if (threadLength[thread] === 0) threads++;
    threadLength[thread] += length[slot];
    threadTerms += length[slot];
  }
  const means = { meanPassage: terms / passages, meanMemory: terms / memories, meanThread: threadTerms / threads };
  return { memories, threads, threadSize, threadLength, ...means };
}
