/** Picks the candidates, and gives each the features that the index alone can supply. */

import { isDigest, isStatement, type Memory } from "../model/memory.ts";
import { bestSlots } from "../search/best.ts";
import { speakerName } from "../search/passages.ts";
import { scriptOf, termsOf } from "../search/terms.ts";
import { Candidate, type Features } from "./candidate.ts";
import { COHERENT_PASSAGES, type CorpusMatch } from "./corpus-match.ts";
import { WEIGHTS } from "./features.ts";
import { closeness } from "./period.ts";

/** How many memories are taken by a rough score, how many notes and rules beside them, and how many bring neighbours. */
const POOL = 64;
const STATEMENTS = 32;
const WITH_NEIGHBOURS = 12;
/** How far to each side a message's context reaches. */
const WINDOW = 4;
/** How far back the other side's last message is looked for. */
const TURN_LENGTH = 40;
/** The z-score from which a cosine is no chance. */
const STANDS_OUT = 3;
/** The `length` feature, by a text's number of terms. Past 30 there is no more to gain. */
const LENGTHS = Array.from({ length: 31 }, (_, terms) => Math.log(1 + terms) - 2.5);

/** The memories worth scoring in full. Meaning and words each bring their own, and neither gates the other. */
export function gatherSlots(corpus: CorpusMatch): number[] {
  const { index, mask, period, request } = corpus;
  const rough = new Float32Array(mask.length);
  for (let slot = 0; slot < mask.length; slot++) {
    if (!mask[slot]) continue;
    rough[slot] = roughScore(corpus, slot);
    if (period) rough[slot] += 2.5 * closeness(period, index.at(slot).created_at);
  }
  const best = bestSlots(rough, POOL + 2 * request.k, (slot) => mask[slot] === 1);
  const isVisibleStatement = (slot: number): boolean => mask[slot] === 1 && isStatement(index.at(slot));
  const crowded = best.filter(isVisibleStatement).length < STATEMENTS;
  const statements = crowded ? bestSlots(rough, STATEMENTS, isVisibleStatement) : [];
  const neighbours = best
    .slice(0, WITH_NEIGHBOURS)
    .flatMap((slot) => [...beside(corpus, slot, -1, 1), ...beside(corpus, slot, 1, 2)]);
  return [...new Set([...best, ...corpus.vectors.top, ...statements, ...neighbours])];
}

/** The speakers of these memories whom the query names, in the order in which it does. */
export function namedSpeakers({ index, queryTerms }: CorpusMatch, slots: readonly number[]): string[] {
  const position = (name: string): number => {
    const terms = termsOf(name);
    return queryTerms.findIndex((term) => terms.includes(term));
  };
  return [...new Set(slots.map((slot) => speakerName(index.at(slot))))]
    .filter((name): name is string => name !== null && position(name) >= 0)
    .sort((a, b) => position(a) - position(b));
}

/** A candidate with every feature that needs no reading of its text. */
export function candidateAt(corpus: CorpusMatch, slot: number, speakers: readonly string[]): Candidate {
  const { index, period, request } = corpus;
  const memory = index.at(slot);
  const candidate = new Candidate(slot, memory, request.weights ?? WEIGHTS);
  const [cosine, length] = [corpus.meaning(slot), lengthOf(corpus, slot)];
  candidate.add({
    cosine,
    foreignCosine: scriptOf(memory.content) === corpus.script ? 0 : Math.max(0, cosine - STANDS_OUT),
    coverage: corpus.coverage(slot) / Math.sqrt(corpus.queryWeight + 0.5),
    length,
    sprawl: Math.log(Math.max(1, index.keywords.passageCount[slot] / COHERENT_PASSAGES)),
    speaker: memory.speaker === speakers[0] ? 1 / speakers.length : 0,
    date: period ? closeness(period, memory.created_at) : 0,
    path: pathCloseness(memory.context_paths, request.currentPath),
    strength: corpus.strength(slot),
  });
  if (memory.kind === "episode") {
    candidate.add({ cosineByLength: cosine * length, ...contextOf(corpus, slot) });
  } else {
    candidate.add({ noteCosine: cosine, kept: Number(isStatement(memory)), recap: Number(memory.kind === "recap") });
  }
  return candidate;
}

/** Up to `count` visible messages said before (−1) or after (1) this one, nearest first. */
export function beside({ index, mask }: CorpusMatch, slot: number, step: -1 | 1, count: number): number[] {
  const isSaid = (memory: Memory): boolean => memory.kind !== "lesson" && !isDigest(memory);
  return index.threads.beside(slot, step, count, (other) => mask[other] === 1 && isSaid(index.at(other)));
}

/** A cheap stand-in for the score, from its heaviest features. */
function roughScore(corpus: CorpusMatch, slot: number): number {
  const words = 0.5 * corpus.words(slot) + 1.5 * corpus.passageWords(slot);
  return 0.8 * corpus.meaning(slot) + words + 0.2 * corpus.thread(slot) + 0.7 * lengthOf(corpus, slot);
}

/** 0 for a text of a sentence or two, and less for a shorter one. */
function lengthOf({ index }: CorpusMatch, slot: number): number {
  return LENGTHS[Math.min(LENGTHS.length - 1, index.keywords.length[slot])];
}

/** A message leans on those around it: "yes, last week" answers whatever was asked before. */
function contextOf(corpus: CorpusMatch, slot: number): Features {
  const { index, keywords } = corpus;
  const before = beside(corpus, slot, -1, WINDOW);
  const after = beside(corpus, slot, 1, WINDOW);
  const near = [...before.slice(0, 2), ...after.slice(0, 2)];
  const { speaker } = index.at(slot);
  const prompt = beside(corpus, slot, -1, TURN_LENGTH)
    .filter((other) => index.at(other).speaker !== speaker)
    .slice(0, 1);
  const meaning = (slots: readonly number[]): number =>
    slots.reduce((sum, other) => sum + Math.max(0, corpus.meaning(other)), 0);

  /** The terms that others lend to this message. A long one holds many by chance, and lends each for less. */
  function lent(slots: readonly number[]): number {
    let [held, sum] = [keywords.held[slot], 0];
    for (const other of slots.toSorted((a, b) => index.keywords.passageCount[a] - index.keywords.passageCount[b])) {
      sum += corpus.weightOf(keywords.held[other] & ~held) / Math.sqrt(index.keywords.passageCount[other]);
      held |= keywords.held[other];
    }
    return sum;
  }
  return {
    promptCosine: meaning(prompt),
    promptWords: lent(prompt),
    nearCosine: meaning(near) / 4,
    nearWords: lent(near),
    windowWords: lent([...before, ...after]),
    threadBm25: corpus.thread(slot),
    threadCosine: corpus.threadMeaning(slot),
    threadLength: corpus.threadLength(slot),
    threadStart: Number(before.length === 0 && after.length > 0),
  };
}

/** 1 when a memory concerns the current file or a folder above it, and half for a file beside it. */
function pathCloseness(paths: readonly string[], current: string | undefined): number {
  if (!current || paths.length === 0) return 0;
  const asFolder = (path: string): string => `/${path.replaceAll("\\", "/").replace(/^\.?\/|\/$/g, "")}/`;
  const parent = (folder: string): string => folder.replace(/[^/]*\/$/, "");
  const here = asFolder(current);
  const folders = paths.map(asFolder);
  if (folders.some((folder) => here.startsWith(folder) || folder.startsWith(here))) return 1;
  return folders.some((folder) => parent(folder) === parent(here)) ? 0.5 : 0;
}
