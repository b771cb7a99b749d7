/** Features that need a candidate's text to be read, which is too slow for any but the shortlist. */
import { embeddedRuns, isUser, splitPassages } from "../search/passages.ts";
import { termsOf } from "../search/terms.ts";
import { dot } from "../search/vector-index.ts";
import type { Candidate, Features } from "./candidate.ts";
import type { CorpusMatch } from "./corpus-match.ts";

const SENTENCE_END = /(?<=[.!?])\s+/;

const TELLS_TIME =
  /\b(?:yesterday|today|tonight|tomorrow|ago|recently|since|(?:last|next|this|past) (?:\w+ )?(?:week|weekend|month|year|night|spring|summer|fall|autumn|winter|mon|tues?|wed|thu|fri|sat|sun)s?|(?:mon|tues|wednes|thurs|fri|satur|sun)days?|january|february|march|april|june|july|august|september|october|november|december|(?:19|20)\d\d|\d\d?:\d\d|\w+ (?:years|months|weeks|days|hours|minutes))\b|вчера|сегодня|завтра|назад|недел|месяц|понедельник|вторник|сред[уаы]|четверг|пятниц|суббот|воскресень/i;

/** What a question wants, and what a text that gives it looks like. */
const ANSWER_FORMS = [
  {
    feature: "cause",
    asked: /\b(?:why|cause[ds]?|reason|wrong|broke|fix(?:ed)?|what made)\b|почему|зачем|причин|из-за|сломал|почини/i,
    given:
      /\b(?:because|caus(?:e[ds]?|ing)|due to|reason|the (?:issue|problem|bug|fix)|fixed)\b|потому|причин|из-за|проблем|исправ/i,
  },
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

const FIRST_PERSON = /\b(?:i|my|me)\b|(?<![а-я])(?:я|меня|мне|мо[йяие])(?![а-я])/i;
const SECOND_PERSON = /\b(?:you|your)\b|(?<![а-я])(?:ты|вы|тво[йяие])(?![а-я])/i;
/** The answer's form is looked for in so much of a text, and in its best passage. */
const READ_LENGTH = 1200;

/** Adds the features that come from reading candidates' best passages. */
export function addTextFeatures(corpus: CorpusMatch, candidates: readonly Candidate[]): void {
  const query = corpus.request.query.slice(0, 500);
  const forms = ANSWER_FORMS.filter(({ asked }) => asked.test(query));
  // "Why did my build fail?" is about the build, and "what did you tell me?" is about the assistant.
  const isAboutUser =
    FIRST_PERSON.test(query) && !SECOND_PERSON.test(query) && !forms.some(({ feature }) => feature === "cause");
  for (const candidate of candidates) {
    candidate.passage = bestPassage(corpus, candidate);
    const { memory, passage } = candidate;
    const sentences = passage.text.split(SENTENCE_END).map(termsOf);
    const features: Features = {
      prefix: corpus.weightOf(corpus.prefixBitsOf(sentences.flat()) & ~corpus.keywords.held[candidate.slot]),
      sentence: Math.max(...sentences.map((terms) => corpus.weightOf(corpus.bitsOf(terms)))),
      firstPerson: Number(isAboutUser && isUser(memory) && FIRST_PERSON.test(passage.text)),
    };
    for (const { feature, given } of forms) {
      features[feature] = Number(given.test(passage.text) || given.test(memory.content.slice(0, READ_LENGTH)));
    }
    candidate.add(features);
  }
}

function bestPassage({ index, keywords, vector }: CorpusMatch, { slot, memory }: Candidate): Candidate["passage"] {
  const passages = splitPassages(memory.content);
  if (passages.length === 1) return { text: passages[0], position: 0 };
  const vectors = index.vectors.vectorsOf(slot);
  const runs = embeddedRuns(passages, memory);
  const cosines = new Float32Array(passages.length);
  // Its vectors may be missing, or come from a release that cut texts otherwise.
  for (const [at, { start, end }] of runs.entries()) {
    if (vectors.length === runs.length) cosines.fill(dot(vectors[at], vector), start, end);
  }
  const first = index.keywords.firstPassage[slot];
  const scores = passages.map(
    (_, at) => cosines[at] + (0.4 * keywords.byPassage[first + at]) / (keywords.passage[slot] || 1),
  );
  const position = Math.max(0, scores.indexOf(Math.max(...scores)));
  return { text: passages[position], position };
}
