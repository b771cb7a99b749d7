import type { Link } from "./grammar.ts";
import * as grammar from "./grammar.ts";
import { keyOf } from "./keys.ts";
import { ATTRIBUTE, POST } from "./nouns.ts";
import { isState, type Predicate, predicateOf } from "./predicate.ts";
import { BE, type Relation } from "./relations.ts";
import type { Word } from "./words.ts";

/** A content word in its place. */
export interface Term extends Word {
  /** The preposition that governs it, as written. */
  readonly preposition: string;
  /** What that preposition says. */
  readonly link: Link;
  /** Shared by the terms of one noun phrase. */
  readonly phrase: number;
}

/** What one clause says: a subject (with whatever narrows it), a relation, and an object that holds the value. */
export interface Clause {
  readonly subject: readonly Term[];
  readonly relation: Relation;
  /** The verb as written, or the sign in its place; empty when there is neither. */
  readonly verb: string;
  readonly object: readonly Term[];
  /** What it says no longer holds: the X of "from X to Y" and of "Y instead of X". */
  readonly former: readonly Term[];
  readonly tense: Predicate["tense"];
  readonly negations: number;
  /** Whether it says that something has changed. */
  readonly marked: boolean;
  /** Whether it names the holder of a post first: "Bob owns billing" is read as "billing's owner is Bob". */
  readonly inverted: boolean;
  readonly person: "self" | "group" | undefined;
  /** Whether it speaks of "a" thing, of which there may be more. */
  readonly indefinite: boolean;
  /** Whether it joins things with "and" or commas. */
  readonly lists: boolean;
  readonly force: readonly string[];
}

const POST_VERB = /^(?:own|lead|led|maintain|manage|head)(?:s|d|ed|ing)?$|^(?:отвеча|руковод|ведет)/;

/** Splits a clause's words into who, what and which value. */
export function clauseOf(all: readonly Word[]): Clause {
  const marksChange = (word: Word, at: number): boolean =>
    grammar.NOW.has(word.text) || (grammar.NEW.test(word.text) && ATTRIBUTE.has(all[at + 1]?.key ?? ""));
  const words = all.filter((word, at) => !marksChange(word, at));
  const has = (set: ReadonlySet<string>): boolean => words.some(({ text }) => set.has(text));
  const predicate = predicateOf(words);
  const { relation = BE, verb = "", tense = "present" } = predicate ?? {};
  const overturns = relation.arity === "change" || relation.arity === "end";
  const ended =
    relation.arity === "end" ||
    words.some(({ text }, at) => at === predicate?.start && at + 1 < predicate.end && ENDS.test(text));
  const terms = termsOf(words, predicate);
  const formerLinks: Link[] = relation.arity === "change" || POST_VERB.test(verb) ? ["former", "from"] : ["former"];
  const isFormer = ({ link, phrase }: Term, _at: number): boolean =>
    formerLinks.includes(link) ||
    (relation.arity === "change" &&
      link === "with" &&
      /[а-я]/.test(verb) &&
      terms.some((term) => term.phrase > phrase));
  const current = terms.filter((term, at) => !isFormer(term, at));
  const boundary = predicate ? current.findIndex(({ phrase }) => phrase >= AFTER_VERB) : valueStart(current);
  const cut = boundary < 0 ? current.length : boundary;
  return arrange({
    subject: current.slice(0, cut),
    relation,
    verb,
    object: current.slice(cut),
    former: terms.filter(isFormer),
    tense: overturns || ended ? (tense === "future" ? tense : "present") : tense,
    negations:
      words.filter(
        ({ text }, at) => grammar.NEGATION.has(text) && words[at - 1]?.text !== "никогда" && !isValue(words, at),
      ).length +
      Number(ended) +
      Number(grammar.NEGATIVE_VERB.test(verb)),
    marked: words.length < all.length || ended || (overturns && !isOrder(words, predicate)),
    inverted: false,
    person: has(grammar.SELF) ? "self" : has(grammar.GROUP) ? "group" : undefined,
    indefinite: has(grammar.INDEFINITE),
    lists: words.slice(predicate?.end).some(({ text }) => grammar.CONJUNCTION.has(text)),
    force: words.map(({ text }) => text).filter((text) => grammar.FORCE.has(text)),
  });
}

const ENDS = /^(?:stopped|quit|ceased|перестал|прекратил|бросил)/;

/** Phrases after the verb are numbered from here. */
const AFTER_VERB = 1000;

/** "Switch to main" asks for a change, and does not report one. */
function isOrder(words: readonly Word[], predicate: Predicate | undefined): boolean {
  const verb = words[(predicate?.end ?? 0) - 1];
  return verb !== undefined && /^[a-z]+$/.test(verb.text) && verb.text === verb.lemma && verb.text !== "cut";
}

/** A small word that closes a clause is its value: "telemetry is on". */
function isValue(words: readonly Word[], at: number): boolean {
  return at === words.length - 1 && /^(?:on|a|i|us)$/.test(words[at]?.text ?? "");
}

function termsOf(words: readonly Word[], predicate: Predicate | undefined): Term[] {
  const terms: Term[] = [];
  let preposition = "";
  let phrase = 0;
  for (const [at, word] of words.entries()) {
    const { text } = word;
    const term = { ...word, preposition, link: grammar.LINK_OF.get(preposition) ?? "", phrase };
    if (isValue(words, at)) terms.push(term);
    else if (predicate && at >= predicate.start && at < predicate.end && word.tag !== "ADV")
      [preposition, phrase] = ["", AFTER_VERB];
    else if (grammar.LINK_OF.has(text)) [preposition, phrase] = [text, phrase + 1];
    else if (text === "," || grammar.COPULA_SIGN.has(text)) [preposition, phrase] = ["", phrase + 1];
    else if (preposition === "у" && /^(?:меня|нас)$/.test(text)) preposition = "";
    else if (!grammar.isFunctionWord(text)) terms.push(term);
  }
  return terms;
}

/** With no verb, the value starts at a preposition of place or time ("standup at 10"), or else comes last ("ttl 60s"). */
function valueStart(terms: readonly Term[]): number {
  const last = terms.at(-1);
  const placed = terms.findIndex(
    ({ link, kinds }, at) => at > 0 && /^(?:at|to|until|by)$/.test(link) && !kinds.includes("scope"),
  );
  if (placed > 0) return placed;
  const counted = terms.findLastIndex(({ tag }, at) => tag === "NUM" && terms[at - 1]?.tag !== "NUM");
  if (counted > 0 && counted >= terms.length - 3) return counted;
  const named = terms.findLastIndex(({ tag }) => tag !== "PROPN") + 1;
  return last?.tag === "PROPN" && named > 0 ? named : terms.length > 1 ? terms.length - 1 : -1;
}

/** Puts the thing described in the subject and its value in the object, whichever came first. */
function arrange(clause: Clause): Clause {
  const { subject, object, relation, verb } = clause;
  const direct = object.filter(({ phrase }) => phrase === AFTER_VERB);
  const rest = object.slice(direct.length);
  const [first] = subject;
  if (first && isState(first) && verb === "") {
    return { ...clause, subject: [...subject.slice(1), ...object], object: [first], marked: true };
  }
  if (POST_VERB.test(verb) && !clause.indefinite) {
    const key = keyOf(
      verb
        .replace(/^led$/, "lead")
        .replace(/^manag.*/, "manage")
        .replace(/^(own|maintain).*/, "$1"),
    );
    const post: Term = { text: key, lemma: key, key, tag: "NOUN", kinds: [], preposition: "", link: "", phrase: 0 };
    const passive = object[0]?.link === "by";
    const [thing, holder] = passive ? [subject, object] : [object, subject];
    const unlinked = (terms: readonly Term[]): Term[] => terms.map((term) => ({ ...term, link: "" }));
    return {
      ...clause,
      subject: [...unlinked(thing), post],
      relation: BE,
      object: unlinked(holder),
      inverted: !passive,
      tense: passive ? "present" : clause.tense,
    };
  }
  if ((relation.arity === "change" || verb === "set") && rest.some(({ link }) => /^(?:to|at|until)$/.test(link))) {
    const narrowing = rest.filter(
      ({ link }, at) => /^(?:of|for)$/.test(link) && rest.slice(at).some((term) => term.link === "to"),
    );
    return {
      ...clause,
      subject: [...subject, ...direct, ...narrowing],
      object: rest.filter((term) => !narrowing.includes(term)),
    };
  }
  const namesPost = (terms: readonly Term[]): boolean => terms.some(({ key }) => POST.has(key));
  const holds =
    clause.person !== undefined && subject.length > 0 ? ATTRIBUTE.has(direct.at(-1)?.key ?? "") : namesPost(direct);
  if (
    relation.name === "be" &&
    holds &&
    subject.length > 0 &&
    !clause.indefinite &&
    !subject.some(({ key }) => ATTRIBUTE.has(key)) &&
    /^[a-z]+$/.test(verb)
  ) {
    return { ...clause, subject: object, object: subject, inverted: true };
  }
  return clause;
}
