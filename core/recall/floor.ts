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
import FITTED from "./fitted.json" with { type: "json" };

/**
 * A score only orders, so relevance is judged on raw measures. Their weighted sum is the evidence: the log-odds that a
 * memory bears on the query at all. `npm run bench -- fit` sets the weights and the bars.
 */
export const MEASURES = ["base", "likeness", "words", "name", "size", "brevity"] as const;
export type Measures = Record<(typeof MEASURES)[number], number>;

const WEIGHTS: Measures = FITTED.floor;
/** The evidence that the best memory needs for a query to be on topic. */
const BAR = FITTED.bars;

const FULL_REQUEST_TERMS = 7;
/** Past this many memories the size counts for no more. In a large store, a question left unanswered is the worse fault. */
const LARGEST_SIZE = { asked: 500, automatic: 2000 };

/** How many of the best candidates are looked at to tell whether a query is on topic. */
export const JUDGED = 8;
/** A memory that nobody asked for needs nearly as much evidence as the best one does. */
const AUTOMATIC_SLACK = 3.6;
/** Once a query is on topic, one that was asked for needs only a related meaning, a shared word or its context. */
const LEAST_CONTEXT = 1;
/** Any two short texts are a little alike. This share of the leader's likeness shows more than that. */
const PADDING = 0.5;
/** The evidence of a real match. */
const MATCH = 2.5;

/** Tells what is relevant to one query. */
export class Floor {
  readonly #corpus: CorpusMatch;
  readonly #names: Map<string, string>;
  /** How many of the query's terms are not everyday words. */
  readonly #tellingTerms: number;
  readonly #bar: number;

  constructor(corpus: CorpusMatch) {
    this.#corpus = corpus;
    this.#names = mentionsOf(corpus.request.query, []);
    this.#tellingTerms = corpus.keywords.terms.filter(({ text }) => !isEveryday(text)).length;
    this.#bar = corpus.request.automatic ? BAR.automatic : BAR.asked;
  }

  /** Whether any of the best candidates shows that the corpus has something on the query's subject. */
  isOnTopic(ordered: readonly Candidate[]): boolean {
    const best = ordered.slice(0, JUDGED);
    if (!this.#corpus.request.automatic) return best.some((candidate) => this.#isSought(candidate));
    return this.#tellingTerms > 0 && best.some((candidate) => this.evidence(candidate) >= this.#bar);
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

  /** Whether a candidate has nothing for it but a vague likeness, beside a leader that is far closer. */
  isPadding(candidate: Candidate, leader: Candidate): boolean {
    const [own, best] = [candidate, leader].map((each) => this.measures(each).likeness);
    return (
      own < PADDING * best &&
      candidate !== leader &&
      !this.#holdsEveryTerm(candidate) &&
      this.#sharedWords(candidate).all === 0 &&
      (candidate.shares().neighbours ?? 0) < LEAST_CONTEXT &&
      !candidate.features.date
    );
  }

  isMatch(candidate: Candidate): boolean {
    return this.evidence(candidate) >= MATCH || this.#holdsEveryTerm(candidate);
  }

  evidence(candidate: Candidate): number {
    const measures = this.measures(candidate);
    return MEASURES.reduce((sum, name) => sum + WEIGHTS[name] * measures[name], 0);
  }

  measures(candidate: Candidate): Measures {
    const { index, keywords, request } = this.#corpus;
    const { all, names } = this.#sharedWords(candidate);
    const isBrief = request.automatic || keywords.terms.length === 0;
    return {
      base: 1,
      likeness: likeness(this.#corpus.similarity(candidate.slot), index.cosines),
      // One for each matching word that one memory alone holds; commoner words count for less.
      words: all,
      // A matching identifier or proper name.
      name: names,
      // Among more memories, some are close by chance.
      size: Math.log(Math.min(LARGEST_SIZE[request.automatic ? "automatic" : "asked"], keywords.memories)),
      // How far a prompt falls short of a full request. A search of even one real word is meant as it is.
      brevity: isBrief ? Math.max(0, Math.log((1 + FULL_REQUEST_TERMS) / (1 + this.#tellingTerms))) : 0,
    };
  }

  /** Whether a candidate holds an identifier from the query, such as "INC-4107", that another lacks. */
  holdsIdentifierBeyond({ slot }: Candidate, other: Candidate): boolean {
    const { held } = this.#corpus.keywords;
    return this.#termsIn(held[slot] & ~held[other.slot]).some(({ text }) => this.#isName(text) && /\p{N}/u.test(text));
  }

  /** Somebody who searches for a word, or for a day, wants what has it, however far its meaning is. */
  #isSought(candidate: Candidate): boolean {
    return (
      this.evidence(candidate) >= this.#bar ||
      this.#holdsEveryTerm(candidate) ||
      this.#holdsEveryTellingTerm(candidate) ||
      this.#isOnlyDated(candidate)
    );
  }

  #holdsEveryTerm({ slot }: Candidate): boolean {
    const { terms, held } = this.#corpus.keywords;
    return terms.length > 0 && this.#termsIn(held[slot]).length === terms.length;
  }

  #holdsEveryTellingTerm({ slot }: Candidate): boolean {
    const lacked = this.#termsIn(~this.#corpus.keywords.held[slot]);
    return this.#tellingTerms > 0 && lacked.every(({ text }) => isEveryday(text));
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
