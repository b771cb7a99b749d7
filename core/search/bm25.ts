import { COUNT_BITS, COUNT_MASK } from "./keyword-index.ts";
import type { SearchIndex } from "./search-index.ts";
import { NO_THREAD } from "./thread-index.ts";

const K1 = 1.2;
/** Lower than the usual 0.75: a longer message tends to say more, not to repeat itself. */
const B = 0.4;

/** BM25 at three grains. Every statistic is taken over the visible memories alone. */
export interface KeywordMatch {
  /** By slot: the score of its best passage, and of its whole text. */
  readonly passage: Float32Array;
  readonly whole: Float32Array;
  /** By slot: the sum of the IDF of the terms that it holds. */
  readonly matched: Float32Array;
  /** By thread: the score of all its text as one document. */
  readonly thread: Float32Array;
  /** The slots that hold any term. */
  readonly slots: number[];
  /** By term, in the order given: its IDF, and how many memories hold it. */
  readonly idf: number[];
  readonly frequency: number[];
  /** How many memories and threads are visible. */
  readonly memories: number;
  readonly threads: number;
}

export function inverseFrequency(holders: number, total: number): number {
  return Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
}

function saturate(count: number, relativeLength: number): number {
  return (count * (K1 + 1)) / (count + K1 * (1 - B + B * relativeLength));
}

export function matchKeywords(index: SearchIndex, terms: readonly string[], mask: Uint8Array): KeywordMatch {
  const { slotOf, passageLength, length } = index.keywords;
  const { threadOf } = index.threads;
  const sizes = measure(index, mask);
  const byPassage = new Float32Array(slotOf.length);
  const threadCounts = new Float32Array(sizes.threadLength.length);
  const match: KeywordMatch = {
    passage: new Float32Array(mask.length),
    whole: new Float32Array(mask.length),
    matched: new Float32Array(mask.length),
    thread: new Float32Array(threadCounts.length),
    slots: [],
    idf: [],
    frequency: [],
    memories: sizes.memories,
    threads: sizes.threads,
  };

  for (const term of terms) {
    const postings = index.keywords.postings(term);
    const frequency = countHolders(postings, slotOf, mask);
    const idf = inverseFrequency(frequency, sizes.memories);
    match.idf.push(idf);
    match.frequency.push(frequency);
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

      if (match.matched[slot] === 0) match.slots.push(slot);
      match.matched[slot] += idf;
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

function countHolders(postings: readonly number[], slotOf: readonly number[], mask: Uint8Array): number {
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
  /** In terms. */
  readonly threadLength: Float32Array;
  readonly meanPassage: number;
  readonly meanMemory: number;
  readonly meanThread: number;
}

function measure(index: SearchIndex, mask: Uint8Array): Sizes {
  const { length, passageCount } = index.keywords;
  const { threadOf } = index.threads;
  const threadLength = new Float32Array(index.threads.count);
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
    if (thread === NO_THREAD || length[slot] === 0) continue;
    if (threadLength[thread] === 0) threads++;
    threadLength[thread] += length[slot];
    threadTerms += length[slot];
  }
  const means = { meanPassage: terms / passages, meanMemory: terms / memories, meanThread: threadTerms / threads };
  return { memories, threads, threadLength, ...means };
}
