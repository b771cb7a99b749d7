/**
 * The relevance floor. Some memory always ranks first, even for "how tall do giraffes grow" in a store of deployment
 * notes. This decides whether the query is on topic at all, and then which candidates are worth returning.
 */

import { mentionsOf } from "../graph/mentions.ts";
import { likeness } from "../profile.ts";
import { type KeywordMatch, PRIOR_MEMORIES } from "../search/bm25.ts";
import { isEveryday } from "../search/terms.ts";
import type { Candidate } from "./candidate.ts";
import type { CorpusMatch } from "./corpus-match.ts";

/**
 * A score only orders, so relevance is judged on raw measures. These give the log-odds that a memory bears on the query
 * at all, and were fitted on stores of 1 to 2,000 memories with queries on and off their topics.
 */
const EVIDENCE = {
  base: -2.13,
  /** For a cosine as high as a match has. */
  likeness: 6.65,
  /** For each matching word that one memory alone holds; commoner words count for less. */
  words: 1.25,
  /** Past the first such word, which may be chance. */
  moreWords: 2.8,
  /** A matching identifier or proper name. */
  name: 2.6,
  /** By the log of the corpus's size: among more memories, some are close by chance. */
  size: -0.52,
  /** By the log of how far a prompt falls short of a full request. A search of even one real word is meant as it is. */
  brevity: -2.2,
};
const FULL_REQUEST_TERMS = 7;
/** Outside these sizes, chance matches get no better or worse. */
const SIZES = { least: 10, asked: 2000, automatic: 700 };

/** How many of the best candidates are looked at to tell whether a query is on topic. */
const JUDGED = 8;
/** The evidence that the best memory needs for a query to be on topic. */
const BAR = { asked: -0.4, automatic: 1.07 };
/** A memory that nobody asked for needs nearly that much itself. */
const AUTOMATIC_SLACK = 3.6;
/** Once a query is on topic, one that was asked for needs only a related meaning, a shared word or its context. */
const LEAST_CONTEXT = 1;
/** The evidence of a real match. */
const MATCH = 2.5;

/** Tells what is relevant to one query. */
export class Floor {
  readonly #corpus: CorpusMatch;
  readonly #names: Map<string, string>;
  readonly #bar: number;

  constructor(corpus: CorpusMatch) {
    this.#corpus = corpus;
    this.#names = mentionsOf(corpus.request.query, []);
    this.#bar = corpus.request.automatic ? BAR.automatic : BAR.asked;
  }

  /** Whether any of the best candidates shows that the corpus has something on the query's subject. */
  isOnTopic(ordered: readonly Candidate[]): boolean {
    const best = ordered.slice(0, JUDGED);
    const { request, keywords } = this.#corpus;
    if (!request.automatic) return best.some((candidate) => this.#isSought(candidate));
    const isSmallTalk = keywords.terms.every(({ text }) => isEveryday(text));
    return !isSmallTalk && best.some((candidate) => this.evidence(candidate) >= this.#bar);
  }

  /** Whether a candidate is relevant by itself, given that the query is on topic. */
  passes(candidate: Candidate): boolean {
    if (this.#corpus.request.automatic) return this.evidence(candidate) >= this.#bar - AUTOMATIC_SLACK;
    return (
      this.#isSought(candidate) ||
      this.#corpus.similarity(candidate.slot) >= this.#corpus.index.cosines.related ||
      this.#sharedWords(candidate).all > 0 ||
      (candidate.shares().neighbours ?? 0) >= LEAST_CONTEXT
    );
  }

  isMatch(candidate: Candidate): boolean {
    return this.evidence(candidate) >= MATCH || this.#holdsEveryTerm(candidate);
  }

  evidence(candidate: Candidate): number {
    const { memories, terms } = this.#corpus.keywords;
    const brevity =
      this.#corpus.request.automatic || terms.length === 0
        ? Math.log((1 + FULL_REQUEST_TERMS) / (1 + terms.length))
        : 0;
    const { all, names } = this.#sharedWords(candidate);
    const largest = this.#corpus.request.automatic ? SIZES.automatic : SIZES.asked;
    return (
      EVIDENCE.base +
      EVIDENCE.likeness * likeness(this.#corpus.similarity(candidate.slot), this.#corpus.index.cosines) +
      EVIDENCE.words * all +
      EVIDENCE.moreWords * Math.max(0, all - 1) +
      EVIDENCE.name * names +
      EVIDENCE.brevity * Math.max(0, brevity) +
      EVIDENCE.size * Math.log(Math.min(largest, Math.max(SIZES.least, memories)))
    );
  }

  /** Whether a candidate holds an identifier from the query, such as "INC-4107", that another lacks. */
  holdsIdentifierBeyond({ slot }: Candidate, other: Candidate): boolean {
    const { held } = this.#corpus.keywords;
    return this.#termsIn(held[slot] & ~held[other.slot]).some(({ text }) => this.#isName(text) && /\p{N}/u.test(text));
  }

  /** Somebody who searches for a word, or for a day, wants what has it, however far its meaning is. */
  #isSought(candidate: Candidate): boolean {
    return this.evidence(candidate) >= this.#bar || this.#holdsEveryTerm(candidate) || this.#isOnlyDated(candidate);
  }

  #holdsEveryTerm({ slot }: Candidate): boolean {
    const { terms, held } = this.#corpus.keywords;
    return terms.length > 0 && this.#termsIn(held[slot]).length === terms.length;
  }

  #isOnlyDated({ features }: Candidate): boolean {
    const { keywords, period } = this.#corpus;
    return features.date === 1 && keywords.terms.every(({ text }) => isEveryday(text) || period?.terms.includes(text));
  }

  /** The query's terms whose bits are set. */
  #termsIn(bits: number): KeywordMatch["terms"] {
    return this.#corpus.keywords.terms.filter((_, at) => (bits >> at) & 1);
  }

  #isName(term: string): boolean {
    return this.#names.get(term) === "name";
  }

  /** The IDF of the query's words in the memory, and of the rarest name among them, where 1 is a word held once. */
  #sharedWords({ slot }: Candidate): { all: number; names: number } {
    const { held, memories } = this.#corpus.keywords;
    const unit = Math.log(memories + PRIOR_MEMORIES);
    const shared = this.#termsIn(held[slot]).filter(({ text }) => !isEveryday(text));
    const names = shared.filter(({ text }) => this.#isName(text));
    const together = this.#corpus.coverage(slot) / (this.#corpus.weightOf(held[slot]) || 1);
    return {
      all: (together * shared.reduce((sum, { idf }) => sum + idf, 0)) / unit,
      names: Math.max(0, ...names.map(({ idf }) => idf)) / unit,
    };
  }
}
