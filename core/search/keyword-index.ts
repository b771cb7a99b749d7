import type { Memory } from "../model/memory.ts";
import { speakerName, splitPassages } from "./passages.ts";
import { termsOf } from "./terms.ts";

/** A posting is one number: a passage, and in its low bits how often the term occurs there. */
export const COUNT_BITS = 4;
export const COUNT_MASK = (1 << COUNT_BITS) - 1;

export interface SavedKeywords {
  readonly postings: [string, number[]][];
  readonly slotOf: number[];
  readonly passageLength: number[];
  readonly firstPassage: number[];
  readonly passageCount: number[];
  readonly length: number[];
}

type Text = Pick<Memory, "content" | "speaker">;

const NONE: readonly number[] = [];

/** Which passages hold each term. A memory's passages are numbered in a run, and postings are in passage order. */
export class KeywordIndex {
  readonly #postings: Map<string, number[]>;
  /** By passage: its memory's slot, and its number of terms. */
  readonly slotOf: number[];
  readonly passageLength: number[];
  /** By slot: its run of passages, and its number of terms. */
  readonly firstPassage: number[];
  readonly passageCount: number[];
  readonly length: number[];

  constructor(saved?: SavedKeywords) {
    this.#postings = new Map(saved?.postings);
    this.slotOf = saved?.slotOf ?? [];
    this.passageLength = saved?.passageLength ?? [];
    this.firstPassage = saved?.firstPassage ?? [];
    this.passageCount = saved?.passageCount ?? [];
    this.length = saved?.length ?? [];
  }

  postings(term: string): readonly number[] {
    return this.#postings.get(term) ?? NONE;
  }

  add(slot: number, text: Text): void {
    const passages = termsByPassage(text);
    this.firstPassage[slot] = this.slotOf.length;
    this.passageCount[slot] = passages.length;
    this.length[slot] = 0;
    for (const terms of passages) {
      const passage = this.slotOf.push(slot) - 1;
      this.passageLength.push(terms.length);
      this.length[slot] += terms.length;
      for (const term of terms) this.#count(term, passage);
    }
  }

  /** `text` is what the slot was added with. Terms that nothing else holds go too, so that a purge leaves no trace. */
  remove(slot: number, text: Text): void {
    const first = this.firstPassage[slot];
    for (const term of new Set(termsByPassage(text).flat())) {
      const postings = this.#postings.get(term) ?? [];
      const start = firstFrom(postings, first);
      postings.splice(start, firstFrom(postings, first + this.passageCount[slot]) - start);
      if (postings.length === 0) this.#postings.delete(term);
    }
  }

  save(): SavedKeywords {
    const { slotOf, passageLength, firstPassage, passageCount, length } = this;
    const postings = [...this.#postings];
    return { postings, slotOf, passageLength, firstPassage, passageCount, length };
  }

  #count(term: string, passage: number): void {
    const postings = this.#postings.get(term);
    const once = (passage << COUNT_BITS) | 1;
    if (!postings) {
      this.#postings.set(term, [once]);
      return;
    }
    const last = postings.length - 1;
    if (postings[last] < once) postings.push(once);
    else if ((postings[last] & COUNT_MASK) < COUNT_MASK) postings[last]++;
  }
}

/** A speaker's name counts as part of all they say, so that being addressed by name is no better a match. */
function termsByPassage(text: Text): string[][] {
  const name = speakerName(text);
  return splitPassages(text.content).map((passage) => termsOf(name === null ? passage : `${name} ${passage}`));
}

/** The position of the first posting at or after a passage. */
function firstFrom(postings: readonly number[], passage: number): number {
  let low = 0;
  let high = postings.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (postings[middle] >> COUNT_BITS < passage) low = middle + 1;
    else high = middle;
  }
  return low;
}
