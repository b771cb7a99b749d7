import { arrange } from "./arrange.ts";
import { AFTER_VERB, type Clause, isLinked, isNumber, isOfKind, type Term } from "./clause.ts";
import * as grammar from "./grammar.ts";
import { ATTRIBUTE } from "./nouns.ts";
import { type Predicate, predicateOf } from "./predicate.ts";
import { BE } from "./relations.ts";
import { FORMERLY } from "./rewrite.ts";
import type { Word } from "./words.ts";

/** Splits a clause's words into who, what and which value. */
export function parseClause(all: readonly Word[]): Clause {
  const words = all.filter((_, at) => !marksChange(all, at));
  const texts = words.map(({ text }) => text);
  const has = (set: ReadonlySet<string>): boolean => texts.some((text, at) => set.has(text) && !isValue(words, at));
  const predicate = predicateOf(words);
  const { relation = BE, verb = "", tense = "present", changed = false, ended = false } = predicate ?? {};
  const terms = termsOf(words, predicate);
  const former = terms.filter((term) => isFormer(term, terms, predicate));
  const current = terms.filter((term) => !former.includes(term));
  const cut = predicate ? current.filter(({ phrase }) => phrase < AFTER_VERB).length : valueStart(current);
  const denials = texts.filter((text, at) => grammar.NEGATION.has(text) && texts[at - 1] !== "никогда");
  return arrange({
    subject: current.slice(0, cut),
    relation,
    verb,
    object: current.slice(cut),
    former,
    tense,
    negations: denials.length + Number(ended) + Number(grammar.NEGATIVE_VERB.test(verb)),
    marked: words.length < all.length || changed || ended,
    inverted: false,
    person: has(grammar.SELF) ? "self" : has(grammar.GROUP) ? "group" : undefined,
    indefinite: has(grammar.INDEFINITE),
    lists: texts.slice(predicate?.end).some((text) => grammar.CONJUNCTION.has(text)),
    force: texts.filter((text) => grammar.FORCE.has(text)),
  });
}

/** "My new phone" tells of a change; "new users" does not. */
function marksChange(words: readonly Word[], at: number): boolean {
  const text = words[at]?.text ?? "";
  if (!grammar.NEW.test(text)) return grammar.NOW.has(text);
  const afterCopula = words[at - 1]?.text === "the" && words[at - 2]?.text === "is";
  return words.slice(at + 1, at + (afterCopula ? 4 : 2)).some(({ key }) => ATTRIBUTE.has(key));
}

/** A small word that closes a clause is its value: "telemetry is on", "we chose plan A". */
function isValue(words: readonly Word[], at: number): boolean {
  return at === words.length - 1 && /^(?:on|a|i|us)$/.test(words[at]?.text ?? "");
}

function isFormer({ link, phrase }: Term, terms: readonly Term[], predicate: Predicate | undefined): boolean {
  if (link === "former") return true;
  if (predicate?.verb === "owns") return link === "from";
  if (predicate?.relation.arity !== "change") return false;
  // Russian "с" is "from" in "с X на Y", and "with" elsewhere.
  const leadsOn = /[а-я]/.test(predicate.verb) && phrase > AFTER_VERB && terms.some((term) => term.phrase > phrase);
  return link === "from" || (link === "with" && leadsOn);
}

function termsOf(words: readonly Word[], predicate: Predicate | undefined): Term[] {
  const terms: Term[] = [];
  let preposition = "";
  let phrase = 0;
  for (const [at, word] of words.entries()) {
    const { text } = word;
    const term: Term = { ...word, preposition, link: grammar.LINK_OF.get(preposition) ?? "", phrase };
    const inVerbGroup = predicate && at >= predicate.start && at < predicate.end && word.tag !== "ADV";
    if (isValue(words, at)) terms.push(term);
    else if (inVerbGroup) [preposition, phrase] = ["", AFTER_VERB];
    else if (grammar.LINK_OF.has(text) && words[at - 1]?.text === FORMERLY) continue;
    else if (grammar.LINK_OF.has(text)) [preposition, phrase] = [text, phrase + 1];
    else if (text === "," || grammar.COPULA_SIGN.has(text)) [preposition, phrase] = ["", phrase + 1];
    else if (!grammar.isFunctionWord(text)) terms.push(term);
  }
  return terms;
}

/** With no verb, the value is an amount ("ttl 60s"), follows a preposition ("standup at 10"), or comes last. */
function valueStart(terms: readonly Term[]): number {
  const counted = terms.findIndex((term, at) => at > 0 && isNumber(term) && !terms.slice(at + 2).some(isNumber));
  const amount = terms[counted];
  // A bare number with a phrase after it says which one is meant: "request 310 in review".
  const isLabel =
    amount && isOfKind(amount, "number") && terms[counted + 1] && isLinked(terms[counted + 1], "at", "to");
  if (
    amount &&
    !isLabel &&
    (amount.phrase === terms[counted - 1]?.phrase || counted === 1) &&
    counted >= terms.length - 3
  )
    return counted;
  const placed = terms.findIndex(
    (term, at) => at > 0 && isLinked(term, "at", "to", "until", "by") && !isOfKind(term, "scope"),
  );
  if (placed > 0) return placed;
  const named = terms.findLastIndex(({ tag }) => tag !== "PROPN") + 1;
  return named > 0 && named < terms.length ? named : Math.max(1, terms.length - 1);
}
