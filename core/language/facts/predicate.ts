import { COPULA_SIGN, FORCE, HELPER, LINK_OF, NEGATION } from "./grammar.ts";
import { BE, type Relation, relationOf } from "./relations.ts";
import type { Word } from "./words.ts";

/** The verb group of a clause, or the sign that stands for one. */
export interface Predicate {
  readonly start: number;
  readonly end: number;
  readonly relation: Relation;
  /** The main verb as written. */
  readonly verb: string;
  readonly tense: "past" | "present" | "future";
  /** Whether it reports a change that has been made. "Switch to main" only asks for one. */
  readonly changed: boolean;
  /** Whether it reports an end: "left", "stopped using". */
  readonly ended: boolean;
}

const STATES = ["switch", "status", "need", "permission", "marriage"];
const BEFORE_NOUN = /^(?:the|a|an|my|our|to|for|of|on|in|at|with)$/;
const BEFORE_VERB = /^(?:i|we|they|he|she|you|never|always|must|should|can|я|мы)$/;
const OPENING_VERB = /^(?:use|uses|prefer|prefers|set|keep|store|lives|works|\w+ed|left|quit|sold|cut)$/;
const PARTICIPLE = /(?:ed|en|wn|ing)$|^(?:set|due|run|held|built|made|kept|sent|left|quit|sold|cut)$/;
const RUSSIAN_PAST = /л(?:[аио]|ся|[аио]сь)?$|^перенес$|^вырос$/;

/** "Enabled" or "closed": a verb in form, but the value of a state. */
export function isState({ text, kinds }: Word): boolean {
  return /(?:ed|ен[аоы]?|ыт[аоы]?)$/.test(text) && kinds.some((kind) => STATES.includes(kind));
}

function knownRelation(word: Word): Relation | undefined {
  return word.tag === "NUM" || isState(word) ? undefined : relationOf(word.text, word.lemma);
}

/** What is known about one word that might be the verb. */
interface Candidate {
  readonly text: string;
  readonly first: boolean;
  readonly inner: boolean;
  readonly known: boolean;
  readonly tagged: boolean;
  /** Whether a pronoun or a word like "never" stands before it. */
  readonly announced: boolean;
  /** Whether its form suits the word before it: "port changed", "job runs", "jobs run". */
  readonly agrees: boolean;
}

/** The tagger takes many verbs of terse notes for nouns, and the reverse, so surer signs are tried first. */
const SIGNS: readonly ((candidate: Candidate) => boolean)[] = [
  ({ text, known }) => HELPER.has(text) || (known && /[а-я]/.test(text)),
  ({ announced, known, tagged }) => announced && (known || tagged),
  ({ inner, known, tagged }) => inner && known && tagged,
  ({ inner, text }) => inner && COPULA_SIGN.has(text),
  ({ first, known, text }) => first && known && OPENING_VERB.test(text),
  ({ inner, known, agrees }) => inner && known && agrees,
  ({ first, tagged }) => !first && tagged,
  ({ announced, text }) => announced && /^[a-z]+$|[юум]$/.test(text),
  ({ first, tagged, known, text }) => first && (tagged || (known && text.endsWith("s"))),
];

export function predicateOf(words: readonly Word[]): Predicate | undefined {
  // "We disabled debug logging" has its state where the verb would be.
  const opening = words.find(({ text }) => !BEFORE_VERB.test(text));
  if (opening && isState(opening) && !words.some(({ text }) => HELPER.has(text))) return undefined;
  const candidates = words.map((word, at) => candidateAt(words, word, at));
  for (const sign of SIGNS) {
    const start = candidates.findIndex((candidate) => candidate !== undefined && sign(candidate));
    if (start >= 0) return groupAt(words, start);
  }
  return undefined;
}

function candidateAt(words: readonly Word[], word: Word, at: number): Candidate | undefined {
  const { text, tag } = word;
  const previous =
    words.slice(0, at).findLast((other) => !NEGATION.has(other.text) || other.text === "never")?.text ?? "";
  const announced = BEFORE_VERB.test(previous);
  const isKey = COPULA_SIGN.has(words[at + 1]?.text ?? "");
  const isNoun = BEFORE_NOUN.test(previous) || isKey || (text.endsWith("ing") && !announced);
  const isSmall = NEGATION.has(text) || FORCE.has(text) || LINK_OF.has(text) || tag === "ADV";
  if (!HELPER.has(text) && (isNoun || isSmall || isState(word) || tag === "NUM")) return undefined;
  return {
    text,
    first: at === 0,
    inner: at > 0 && at < words.length - 1,
    known: knownRelation(word) !== undefined,
    tagged: tag === "VERB" || (at === 0 && /^(?:the|all|your)$/.test(words[1]?.text ?? "")),
    announced,
    agrees: tag !== "PROPN" && (/(?:s|ed)$/.test(text) || previous.endsWith("s")),
  };
}

/** Follows helpers to the verb that they serve: "has not been moved", "stopped using". */
function groupAt(words: readonly Word[], start: number): Predicate {
  const group = words.slice(start, start + 1);
  let end = start + 1;
  for (let at = end; at < words.length; at++) {
    const [word, last] = [words[at], group.at(-1)];
    if (!word || !last) break;
    if (NEGATION.has(word.text) || FORCE.has(word.text) || word.tag === "ADV") continue;
    if (!serves(last, word, words[at + 1])) break;
    group.push(word);
    end = at + 1;
  }
  const main = group.at(-1);
  const verb = main?.text ?? "";
  const relation = !main || COPULA_SIGN.has(verb) ? BE : (knownRelation(main) ?? unknownRelation(main));
  const ended = group.some((word) => knownRelation(word)?.arity === "end");
  const changed =
    relation.arity === "change" && (verb !== main?.lemma || !/^[a-z]{4,}$/.test(verb) || /wrote$/.test(verb));
  const tense = tenseOf(group);
  return {
    start,
    end,
    relation,
    verb,
    changed,
    ended,
    tense: tense === "past" && (changed || ended) ? "present" : tense,
  };
}

function unknownRelation({ key }: Word): Relation {
  return { name: `~${key}`, arity: "unknown" };
}

function serves(helper: Word, word: Word, next: Word | undefined): boolean {
  if (isState(word) || word.tag === "PROPN" || word.tag === "NUM") return false;
  if (knownRelation(helper)?.arity === "end") return /(?:ing|ть|ться)$/.test(word.text);
  if (!HELPER.has(helper.text)) return false;
  if (HELPER.has(word.text) || /^(?:do|does|did|will)$/.test(helper.text)) return !LINK_OF.has(word.text);
  if (!PARTICIPLE.test(word.text)) return false;
  return knownRelation(word) !== undefined || (word.tag === "VERB" && word.kinds.length === 0 && next !== undefined);
}

function tenseOf(group: readonly Word[]): Predicate["tense"] {
  const { text = "", lemma = "" } = group[0] ?? {};
  if (/^(?:will|будет)$/.test(text)) return "future";
  if (/^(?:was|were|did|had|got)$/.test(text)) return "past";
  if (/^ha(?:s|ve)$/.test(text)) return group.length > 1 && !group.at(-1)?.text.endsWith("ing") ? "past" : "present";
  if (/[а-я]/.test(text)) return RUSSIAN_PAST.test(text) ? "past" : "present";
  // Terse notes drop "is": "backups stored in S3".
  if (HELPER.has(text) || relationOf(text, "") !== undefined || /^(?:hosted|stored|kept)$/.test(text)) return "present";
  return text !== lemma && !/(?:s|ing)$/.test(text) ? "past" : "present";
}
