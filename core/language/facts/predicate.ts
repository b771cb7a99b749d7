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
}

const STATES = ["switch", "status", "need", "permission", "marriage"];
const RUSSIAN_PAST = /л(?:[аио]|ся|[аио]сь)?$|^перенес$|^вырос$/;

/** "Enabled" or "closed": a verb in form, but the value of a state. */
export function isState({ text, kinds }: Word): boolean {
  return /(?:ed|ен[аоы]?|ыт[аоы]?)$/.test(text) && kinds.some((kind) => STATES.includes(kind));
}

function knownRelation(word: Word): Relation | undefined {
  return word.tag === "NUM" || isState(word) ? undefined : relationOf(word.text, word.lemma);
}

/** Finds the main verb. The tagger takes many verbs of terse notes for nouns and the reverse, so surer signs go first. */
export function predicateOf(words: readonly Word[]): Predicate | undefined {
  const free = (at: number): boolean => !/^(?:the|a|an|my|our|to|for|of|on|in|at)$/.test(words[at - 1]?.text ?? "");
  const verbal = (word: Word, at: number): boolean => word.tag === "VERB" && free(at) && !isState(word);
  const finite = (word: Word, at: number): boolean =>
    !/ing$/.test(word.text) || /^(?:i|we)?$/.test(words[at - 1]?.text ?? "");
  const known = (word: Word, at: number): boolean => knownRelation(word) !== undefined && free(at) && finite(word, at);
  const inner = (at: number): boolean => at > 0 && at < words.length - 1;
  const signs: ((word: Word, at: number) => boolean)[] = [
    (word) => HELPER.has(word.text) || (/[а-я]/.test(word.text) && knownRelation(word) !== undefined),
    (word, at) =>
      at > 0 &&
      at < words.length - 1 &&
      known(word, at) &&
      verbal(word, at) &&
      !COPULA_SIGN.has(words[at + 1]?.text ?? ""),
    (word, at) => inner(at) && COPULA_SIGN.has(word.text),
    (word, at) =>
      at === 0 && known(word, at) && /^(?:use|prefer|set|keep|store|\w+ed|left|quit|sold|cut)$/.test(word.text),
    (word, at) =>
      inner(at) &&
      known(word, at) &&
      word.tag !== "PROPN" &&
      /(?:s|ed)$/.test(word.text + (words[at - 1]?.text.endsWith("s") ? "s" : "")),
    (word, at) => at > 0 && verbal(word, at) && finite(word, at),
    (word, at) =>
      at === 0 && (verbal(word, at) || known(word, at)) && (word.text !== word.lemma || word.tag === "VERB"),
  ];
  for (const sign of signs) {
    const start = words.findIndex(sign);
    if (start >= 0) return groupAt(words, start);
  }
  return undefined;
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
  const relation = !main || COPULA_SIGN.has(verb) ? BE : (knownRelation(main) ?? { name: main.key, arity: "unknown" });
  return { start, end, relation, verb, tense: tenseOf(group) };
}

function serves(helper: Word, word: Word, next: Word | undefined): boolean {
  if (isState(word) || word.tag === "PROPN" || word.tag === "NUM") return false;
  if (knownRelation(helper)?.arity === "end") return /(?:ing|ть|ться)$/.test(word.text);
  if (!HELPER.has(helper.text)) return false;
  if (HELPER.has(word.text) || /^(?:do|does|did|will)$/.test(helper.text)) return !LINK_OF.has(word.text);
  if (word.kinds.length > 0) return false;
  const participle = /(?:ed|en|ing)$|^(?:set|due|run|held|built|kept|sent|left|quit|sold|cut)$/.test(word.text);
  return participle && (knownRelation(word) !== undefined || (word.tag === "VERB" && next !== undefined));
}

function tenseOf(group: readonly Word[]): Predicate["tense"] {
  const [first] = group;
  if (!first) return "present";
  if (/^(?:will|будет)$/.test(first.text)) return "future";
  if (/^(?:was|were|did|had|got)$/.test(first.text)) return "past";
  if (/^ha(?:s|ve)$/.test(first.text)) return group.length > 1 ? "past" : "present";
  if (HELPER.has(first.text)) return "present";
  if (/[а-я]/.test(first.text)) return RUSSIAN_PAST.test(first.text) ? "past" : "present";
  // Terse notes drop "is": "backups stored in S3".
  if (relationOf(first.text, "") !== undefined || /^(?:hosted|stored|kept)$/.test(first.text)) return "present";
  return first.text !== first.lemma && !/(?:s|ing)$/.test(first.text) ? "past" : "present";
}
