/**
 * The memories that a text could be an update of, or be updated by, and how crowded it is among them. Where fifty notes
 * give fifty services' ports, being like one of them says little.
 */
import type { Memory } from "../model/memory.ts";
import { bestSlots } from "../search/best.ts";
import { COUNT_BITS } from "../search/keyword-index.ts";
import { spread } from "../search/passages.ts";
import type { SearchIndex, Visible } from "../search/search-index.ts";
import { termsOf } from "../search/terms.ts";
import type { Claim } from "./claim.ts";
import type { Features } from "./features.ts";

export interface Neighbour {
  readonly memory: Memory;
  /** Their cosine, on a scale from 0 for unrelated texts to 1, whatever the model. */
  readonly closeness: number;
}

const BY_MEANING = 8;
const BY_WORDS = 4;
/** These bound the work for a long text, and for a common word. */
const MOST = { vectors: 4, terms: 200, postings: 1000, holders: 30 };

export class Neighbourhood {
  readonly neighbours: Neighbour[];
  readonly #index: SearchIndex;
  readonly #isPeer: Visible;
  readonly #holders = new Map<string, ReadonlySet<number>>();

  constructor(
    index: SearchIndex,
    terms: readonly string[],
    vectors: readonly Float32Array[],
    isPeer: Visible,
    byWords = BY_WORDS,
  ) {
    this.#index = index;
    this.#isPeer = isPeer;
    const { unrelated, compared } = index.cosines;
    const sample = spread(vectors, MOST.vectors);
    const near = sample.flatMap((vector) => index.nearest(vector, isPeer, BY_MEANING, compared));
    const found = [...near.map(({ memory }) => memory), ...this.#byWords(terms, byWords)];
    this.neighbours = [...new Set(found)].map((memory) => {
      const cosine = Math.max(...sample.map((vector) => index.vectors.cosine(index.slotOf(memory.id) ?? -1, vector)));
      return { memory, closeness: Math.max(0, (cosine - unrelated) / (1 - unrelated)) };
    });
  }

  /** All are 0 when the two are alone. What is already outdated does not count, or a fact could not change twice. */
  crowding({ memory, closeness }: Neighbour, was: Claim, is: Claim): Features {
    const others = this.neighbours.filter((other) => other.memory !== memory && other.memory.outdated_by === null);
    const holders = (term: string): number => this.#holdersOf(term).size - Number(this.#holdersOf(term).has(memory.id));
    const scaled = (count: number): number => Math.log1p(Math.min(count, MOST.holders)) / Math.log1p(MOST.holders);
    const ownName = (claim: Claim, other: Claim): number =>
      Math.max(
        0,
        ...claim.words
          .filter(({ sort, term }) => sort === "name" && !other.terms.has(term))
          .map(({ term }) => holders(term)),
      );
    const heldIn = (terms: ReadonlySet<string>): number =>
      is.words.reduce((sum, { term, weight }) => sum + (terms.has(term) ? weight : 0), 0);
    const alike = others.filter(
      (other) =>
        other.closeness > closeness - 0.2 &&
        heldIn(new Set(termsOf(other.memory.content.slice(0, 1000)))) >= 0.8 * heldIn(was.terms),
    );
    const nearness = others.map((other) => Math.min(1, Math.max(0, (other.closeness - closeness + 0.15) / 0.2)));
    const shared = [...is.terms].filter((term) => was.terms.has(term));
    return {
      /** Even the rarest term that they share is in many others. */
      commonTerms: scaled(shared.length > 0 ? Math.min(...shared.map(holders)) : others.length),
      /** Each names a thing of its own that the store knows well. */
      knownNames: scaled(Math.min(ownName(was, is), ownName(is, was))),
      asClose: Math.min(1, nearness.reduce((sum, each) => sum + each, 0) / BY_MEANING),
      asAlike: Math.min(1, alike.length / BY_MEANING),
    };
  }

  /** Those that share the most rare terms. A vector may miss one sentence of a long text. */
  #byWords(terms: readonly string[], count: number): Memory[] {
    const { keywords, vectors } = this.#index;
    const slots = new Map<number, number>();
    for (const term of spread([...new Set(terms)], MOST.terms)) {
      const postings = keywords.postings(term);
      if (postings.length > MOST.postings) continue;
      for (const slot of new Set(postings.map((posting) => keywords.slotOf[posting >> COUNT_BITS]))) {
        slots.set(slot, (slots.get(slot) ?? 0) + 1 / Math.log(2 + postings.length));
      }
    }
    const found = [...slots.keys()];
    const isKept = (at: number): boolean => vectors.has(found[at]) && this.#isPeer(this.#index.at(found[at]));
    return bestSlots(Float32Array.from(slots.values()), count, isKept).map((at) => this.#index.at(found[at]));
  }

  #holdersOf(term: string): ReadonlySet<number> {
    const known = this.#holders.get(term);
    if (known) return known;
    const { keywords } = this.#index;
    const ids = new Set<number>();
    for (const posting of keywords.postings(term).slice(-MOST.postings)) {
      const memory = this.#index.at(keywords.slotOf[posting >> COUNT_BITS]);
      if (memory.outdated_by === null && this.#isPeer(memory) && ids.add(memory.id).size > MOST.holders) break;
    }
    this.#holders.set(term, ids);
    return ids;
  }
}
