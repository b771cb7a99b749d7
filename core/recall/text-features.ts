/** Features that need a candidate's text to be read, which is too slow for any but the shortlist. */
import { embedded, splitPassages } from "../search/passages.ts";
import { termsOf } from "../search/terms.ts";
import { dot } from "../search/vector-index.ts";
import type { Candidate, Features } from "./candidate.ts";
import type { CorpusMatch } from "./corpus-match.ts";
import { beside } from "./gather.ts";

interface Sentence {
  readonly text: string;
  readonly terms: readonly string[];
}

const SENTENCE_END = /(?<=[.!?])\s+/;

const TELLS_TIME =
  /\b(?:yesterday|today|tonight|tomorrow|ago|recently|since|(?:last|next|this|past) (?:\w+ )?(?:week|weekend|month|year|night|spring|summer|fall|autumn|winter|mon|tues?|wed|thu|fri|sat|sun)s?|(?:mon|tues|wednes|thurs|fri|satur|sun)days?|january|february|march|april|june|july|august|september|october|november|december|(?:19|20)\d\d|\d\d?:\d\d|\w+ (?:years|months|weeks|days|hours|minutes))\b|вчера|сегодня|завтра|назад|недел|месяц|понедельник|вторник|сред[уаы]|четверг|пятниц|суббот|воскресень/i;

/** What a question wants, and what a text that gives it looks like. */
const ANSWER_FORMS = [
  {
    feature: "time",
    asked: /\b(?:when|how long|(?:what|which) (?:year|month|day|date|time))\b|когда|как долго/i,
    given: TELLS_TIME,
  },
  {
    feature: "name",
    asked: /\b(?:where|which|who|names?|called)\b|(?<![а-я])(?:где|кто|куда|кого)(?![а-я])/i,
    given: /\p{Ll} \p{Lu}\p{Ll}|["«“]/u,
  },
  {
    feature: "number",
    asked: /\bhow (?:many|much|old|long|often)\b|сколько/i,
    given: /\d|\b(?:one|two|three|four|five|six|seven|eight|nine|ten|once|twice)\b/i,
  },
] as const;

const OF_ONESELF = /\b(?:i|my|me|we|our)\b|(?<![а-я])(?:я|мы|меня|мне|нас|мо[йяие]|наш[аие]?)(?![а-я])/i;
const OF_THE_LISTENER = /\b(?:you|your)\b|(?<![а-я])(?:ты|вы|тво[йяие])(?![а-я])/i;
const ASSISTANT = /^(?:assistant|ai|agent|bot|model)$/i;
/** A question that a message answers is at the end of the one before. */
const TAIL_LENGTH = 200;

/** Adds the features that come from reading candidates' best passages. */
export function addTextFeatures(corpus: CorpusMatch, candidates: readonly Candidate[]): void {
  const query = corpus.request.query.slice(0, 500);
  const forms = ANSWER_FORMS.filter(({ asked }) => asked.test(query));
  const asksAssistant = OF_THE_LISTENER.test(query);
  for (const candidate of candidates) {
    candidate.passage = bestPassage(corpus, candidate);
    const { memory, passage } = candidate;
    const sentences = sentencesOf(passage.text);
    const weightIn = (test: (text: string) => boolean): number =>
      corpus.weightOf(corpus.bitsOf(sentences.flatMap(({ text, terms }) => (test(text) ? terms : []))));
    const terms = sentences.flatMap((sentence) => sentence.terms);
    const features: Features = {
      prefix: prefixWeight(corpus, candidate, terms),
      sentence: Math.max(...sentences.map(({ terms }) => corpus.weightOf(corpus.bitsOf(terms)))),
    };
    for (const { feature, given } of forms)
      features[feature] = Number(given.test(memory.content.length < 600 ? memory.content : passage.text));
    if (memory.kind === "episode") {
      features.ofOneself = weightIn((text) => OF_ONESELF.test(text) && !text.endsWith("?"));
      features.asks = Number(memory.content.endsWith("?"));
      features.specific = Number(ANSWER_FORMS[1].given.test(passage.text));
      features.dated = Number(TELLS_TIME.test(passage.text));
      features.length = Math.log(1 + Math.min(30, terms.length)) - 2.5;
      const asked = questionsBefore(corpus, candidate).flatMap((question) => question.terms);
      features.answers = corpus.weightOf(corpus.bitsOf(asked));
      features.assistant = Number(!asksAssistant && ASSISTANT.test(memory.speaker ?? ""));
    }
    candidate.add(features);
  }
}

function bestPassage({ index, keywords, vector }: CorpusMatch, { slot, memory }: Candidate): Candidate["passage"] {
  const passages = splitPassages(memory.content);
  if (passages.length === 1) return { text: passages[0], position: 0 };
  const vectors = index.vectors.vectorsOf(slot);
  const cosines = new Map(
    embedded(passages, memory).map((text, at) => [text, vectors[at] && dot(vectors[at], vector)]),
  );
  const first = index.keywords.firstPassage[slot];
  const scores = passages.map(
    (text, at) => (cosines.get(text) ?? 0) + (0.4 * keywords.byPassage[first + at]) / (keywords.passage[slot] || 1),
  );
  const position = Math.max(0, scores.indexOf(Math.max(...scores)));
  return { text: passages[position], position };
}

/** The weight of the query's terms that the text lacks but has a relative of: "photo" for "photograph". */
function prefixWeight(corpus: CorpusMatch, { slot }: Candidate, terms: readonly string[]): number {
  const isPrefix = (a: string, b: string): boolean => a.length >= 4 && b.startsWith(a) && !/\d/.test(b);
  const related = corpus.keywords.terms
    .map(({ text }) => text)
    .filter((text) => terms.some((term) => isPrefix(term, text) || isPrefix(text, term)));
  return corpus.weightOf(corpus.bitsOf(related) & ~corpus.keywords.held[slot]);
}

/** The questions at the end of the message before this one. */
export function questionsBefore(corpus: CorpusMatch, { slot, memory }: Candidate): Sentence[] {
  const [previous] = memory.kind === "episode" ? beside(corpus, slot, -1, 1) : [];
  if (previous === undefined) return [];
  const tail = corpus.index.at(previous).content.slice(-TAIL_LENGTH);
  return tail.includes("?") ? sentencesOf(tail).filter(({ text }) => text.endsWith("?")) : [];
}

function sentencesOf(passage: string): Sentence[] {
  return passage.split(SENTENCE_END).map((text) => ({ text, terms: termsOf(text) }));
}
