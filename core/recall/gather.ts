/** Picks the candidates, and gives each the features that the index alone can supply. */

import { DAY } from "../forgetting/strength.ts";
import { isStatement } from "../model/memory.ts";
import { bestSlots } from "../search/best.ts";
import { speakerName } from "../search/passages.ts";
import { scriptOf, termsOf } from "../search/terms.ts";
import { Candidate, type Features } from "./candidate.ts";
import type { CorpusMatch } from "./corpus-match.ts";
import { closeness } from "./period.ts";
import { WEIGHTS } from "./weights.ts";

/** How many memories are taken by a rough score, how many notes and rules beside them, and how many bring neighbours. */
const POOL = 64;
const STATEMENTS = 32;
const WITH_NEIGHBOURS = 12;
/** How far to each side a message's context reaches. */
const WINDOW = 4;

/** The memories worth scoring in full. Meaning and words each bring their own, and neither gates the other. */
export function gatherSlots(corpus: CorpusMatch): number[] {
  const { index, mask, period, request } = corpus;
  const rough = new Float32Array(mask.length);
  for (let slot = 0; slot < mask.length; slot++) {
    if (!mask[slot]) continue;
    rough[slot] = relevance(corpus, slot) + 0.2 * corpus.thread(slot);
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
  const date = period ? closeness(period, memory.created_at) : 0;
  const [cosine, coverage] = [corpus.meaning(slot), corpus.coverage(slot)];
  const standout = Math.max(0, cosine - 2);
  const passages = index.vectors.rowCount[slot] || index.keywords.passageCount[slot];
  candidate.add({
    cosine,
    foreignStandout: scriptOf(memory.content) === corpus.script ? 0 : Math.max(0, cosine - 3),
    coverage,
    bm25: corpus.words(slot),
    sprawl: Math.log(Math.max(1, passages / 4)),
    speaker: memory.speaker === speakers[0] ? 1 / speakers.length : 0,
    date,
    day: period && period.end - period.start <= 7 * DAY ? date : 0,
    path: pathCloseness(memory.context_paths, request.currentPath),
    strength: corpus.strength(slot),
  });
  const size = Math.log(Math.max(1, Math.min(4, passages)));
  if (memory.kind === "episode") candidate.add({ spokenCosine: cosine, rambling: size, ...contextOf(corpus, slot) });
  else candidate.add({ kept: Number(isStatement(memory)), standout, ownCoverage: coverage, substance: size });
  return candidate;
}

/** Up to `count` visible messages said before (−1) or after (1) this one, nearest first. */
export function beside({ index, mask }: CorpusMatch, slot: number, step: -1 | 1, count: number): number[] {
  return index.threads.beside(slot, step, count, (other) => mask[other] === 1);
}

/** Meaning and words alone. */
function relevance(corpus: CorpusMatch, slot: number): number {
  return 0.6 * corpus.meaning(slot) + 0.5 * corpus.words(slot) + 1.5 * corpus.passageWords(slot);
}

/** A message leans on those around it: "yes, last week" answers whatever was asked before. */
function contextOf(corpus: CorpusMatch, slot: number): Features {
  const { held } = corpus.keywords;
  const before = beside(corpus, slot, -1, WINDOW);
  const after = beside(corpus, slot, 1, WINDOW);
  const heldBy = (slots: readonly number[]): number => slots.reduce((bits, other) => bits | held[other], 0);
  const lent = (slots: readonly number[]): number => corpus.weightOf(heldBy(slots) & ~held[slot]);
  const meaning = (other: number | undefined): number => (other === undefined ? 0 : Math.max(0, corpus.meaning(other)));
  return {
    previousCosine: meaning(before[0]),
    earlierCosine: meaning(before[1]),
    nextCosine: meaning(after[0]),
    previousWords: lent(before.slice(0, 1)),
    nearWords: lent([...before.slice(0, 2), ...after.slice(0, 2)]),
    windowWords: lent([...before, ...after]),
    firstMention: corpus.weightOf(held[slot] & ~heldBy(before)),
    threadStart: Number(before.length === 0 && after.length > 0),
    threadBm25: corpus.thread(slot),
    threadCosine: corpus.threadMeaning(slot),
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
