import type { Alignment, Side } from "./alignment.ts";
import type { Clause, Term } from "./clause.ts";
import { isExclusive } from "./kinds.ts";
import { ATTRIBUTE, OCCASION, OMISSIBLE, SINGLES_OUT } from "./nouns.ts";

/** The terms that give way, and those that take their place. */
export interface Rivals {
  readonly before: readonly Term[];
  readonly after: readonly Term[];
}

const TEMPORAL = ["date", "time", "frequency"];
const PLAIN_LINKS = ["", "at"];

/** With an unknown value, "switched to" needs the model to see the two texts as close. */
const SWITCH_COSINE = 0.6;

export function isTemporal({ kinds }: Term): boolean {
  return kinds.some((kind) => TEMPORAL.includes(kind));
}

function isMeasure(term: Term): boolean {
  return term.tag === "NUM" || isTemporal(term);
}

/** The two values of one single-valued attribute, if that is how the clauses differ. */
export function rivalsOf(alignment: Alignment, cosine: number): Rivals | undefined {
  return rivalMeasures(alignment) ?? rivalNames(alignment, cosine);
}

/** Whether the subject names an attribute with one value. */
function namesAttribute({ subject, verb }: Clause): boolean {
  const head = subject.findLast(({ link }) => link === "");
  // A Russian noun phrase has its head first, or after its adjectives.
  const heads = [head, ...subject.filter(({ text, link }) => link === "" && /[а-я]/.test(text)).slice(0, 2)];
  const isSetting = verb === "=" || (subject.length === 1 && /[_.]/.test(head?.text ?? ""));
  const singular = (term: Term): boolean => !/[^su]s$/.test(term.text) || term.text === "os";
  return (
    isSetting ||
    subject.some(({ key }) => SINGLES_OUT.has(key)) ||
    heads.some((term) => term && ATTRIBUTE.has(term.key) && singular(term))
  );
}

function sameLink(before: Term, after: Term, { older, newer }: Alignment): boolean {
  if (before.link === after.link) return true;
  const plain = ({ link }: Term, { clause }: Side): boolean =>
    PLAIN_LINKS.includes(link) ||
    (link === "as" && clause.relation.name === "work") ||
    (/^(?:to|until|for)$/.test(link) &&
      (clause.relation.arity === "change" || /^(?:be|deploy|send)$/.test(clause.relation.name)) &&
      clause.verb.length > 2 &&
      (link !== "for" || clause.relation.name === "be"));
  const moved =
    newer.clause.relation.arity === "change" && /^(?:by|of|until|after|for)$/.test(before.link) && isMeasure(before);
  const means =
    newer.clause.relation.arity === "change" && /^(?:by|with)$/.test(before.link) && before.kinds.length > 0;
  return (plain(before, older) || moved || means) && plain(after, newer);
}

function rivalMeasures(alignment: Alignment): Rivals | undefined {
  const { older, newer, kept } = alignment;
  const { marked } = newer.clause;
  const loose = newer.clause.relation.arity === "change" || namesAttribute(older.clause);
  const alike = (a: Term, b: Term): boolean => {
    const kinds = [...a.kinds, ...b.kinds];
    const bare =
      kinds.includes("number") && (loose || kinds.includes("time") || (kinds.includes("date") && a.link === b.link));
    return (bare || a.kinds.some((kind) => b.kinds.includes(kind))) && sameLink(a, b, alignment);
  };
  const [olds, news] = [older.object.filter(isMeasure), newer.object.filter(isMeasure)];
  const before = olds.filter((a) => news.some((b) => alike(a, b)));
  const after = news.filter((b) => olds.some((a) => alike(a, b)));
  if (before.length === 0) return undefined;
  if (marked) return { before, after };

  const when = (term: Term): boolean =>
    isTemporal(term) || (term.link === "at" && /^\d\d?$|^(?:19|20)\d\d$/.test(term.key));
  const phrases = new Set(before.map(({ phrase }) => phrase));
  const dated = before.some(when);
  const recurring = older.clause.object.some(
    ({ kinds, text, link }) => kinds.includes("date") && (text.endsWith("s") || link === "by"),
  );
  // With two measures, one usually says which case the other is for: "5 in March" and "6 in April".
  if (phrases.size > 1 && (recurring || !before.every(when))) return undefined;
  const others = kept.filter((term) => isMeasure(term) && !phrases.has(term.phrase));
  if (dated && others.some((term) => !when(term) || (recurring && !term.kinds.includes("date")))) return undefined;
  return !dated || hasOneTime(older.clause, before) ? { before, after } : undefined;
}

/** "The deadline" has one date; "a meeting" and "I swim" may have many. */
function hasOneTime(clause: Clause, values: readonly Term[]): boolean {
  if (values.every(({ kinds }) => kinds.includes("frequency")) || clause.relation.arity === "one") return true;
  if (clause.indefinite || clause.relation.name === "have") return false;
  if (clause.relation.name !== "be")
    return (
      clause.person !== "self" &&
      !clause.subject.some(({ tag }) => tag === "PROPN" && clause.relation.arity === "unknown")
    );
  if (/^\p{L}/u.test(clause.verb) || namesAttribute(clause)) return true;
  return !clause.subject.some(({ key }) => OCCASION.has(key)) && !values.some(({ kinds }) => kinds.includes("date"));
}

function rivalNames(alignment: Alignment, cosine: number): Rivals | undefined {
  const { older, newer, kept } = alignment;
  const before = firstPhrase(older.object);
  const after = firstPhrase(newer.object);
  const [a, b] = [before[0], after[0]];
  if (!a || !b || !sameLink(a, b, alignment) || isTemporal(a) || isTemporal(b)) return undefined;
  const shared = before
    .flatMap(({ kinds }) => kinds)
    .filter((kind) => kind !== "number" && after.some(({ kinds }) => kinds.includes(kind)));
  // A value stands first in the object; what follows it, or stands beside a measure, says when it holds.
  const leads = older.clause.object[0]?.phrase === a.phrase;
  if (a.link === "for" || (kept.some(({ tag, phrase }) => tag === "NUM" && phrase !== a.phrase) && !leads))
    return undefined;
  if (shared.length > 0)
    return excludeEachOther(alignment, shared, [...before, ...after], leads) ? { before, after } : undefined;
  const placed = !leads && /^(?:store|host|send|deploy)$/.test(older.clause.relation.name) && newer.clause.marked;
  if (!(leads || placed) || kept.some(({ tag }) => tag === "NUM")) return undefined;
  return fillOneSlot(alignment, { before, after }, cosine) ? { before, after } : undefined;
}

function firstPhrase(terms: readonly Term[]): Term[] {
  const named = terms.filter(({ key }) => !OMISSIBLE.has(key));
  return named.filter(({ phrase }) => phrase === named[0]?.phrase);
}

/** For values of one known kind. */
function excludeEachOther(
  { older, newer, kept }: Alignment,
  kinds: readonly string[],
  values: readonly Term[],
  leads: boolean,
): boolean {
  const { relation } = older.clause;
  const ofKind = values.every((term) => term.tag === "NUM" || term.kinds.some((kind) => kinds.includes(kind)));
  if (relation.name === "have" && !newer.clause.marked) return false;
  if (newer.clause.marked) return ofKind || (leads && relation.name !== "have" && relation.arity !== "unknown");
  if (!ofKind)
    return leads && (namesAttribute(older.clause) || (kinds.includes("occupation") && relation.arity === "one"));
  if (kinds.some(isExclusive) && (leads || !kept.some(({ kinds }) => kinds.length > 0))) return true;
  if (relation.arity === "one") return leads || relation.name === "store";
  if (relation.name === "be") return leads && !older.clause.indefinite;
  const hasPurpose = kept.some(({ link }) => link === "for" || link === "as");
  return (
    leads && (relation.name === "prefer" || (relation.name === "use" && hasPurpose && !kinds.includes("language")))
  );
}

/** For values that the lexicon does not pair. */
function fillOneSlot({ older, newer, kept }: Alignment, { before, after }: Rivals, cosine: number): boolean {
  const [was, is] = [older.clause, newer.clause];
  const describes = (terms: readonly Term[]): boolean =>
    terms.length > 4 || terms.every(({ tag }) => /^(?:ADJ|ADV|VERB|ADP|NUM)$/.test(tag));
  const known = (terms: readonly Term[]): boolean => terms.some(({ tag, kinds }) => tag !== "NUM" && kinds.length > 0);
  const named = (terms: readonly Term[]): boolean => terms.some(({ tag }) => tag === "PROPN");
  if (describes(before) || describes(after) || (known(before) && known(after))) return false;
  const verbs = new Set([was.relation.name, is.relation.name]);
  if (was.relation.name === "be" || was.relation.name === "rename") {
    if (namesAttribute(was) && before[0]?.link !== "at")
      return (
        (was.indefinite === is.indefinite &&
          (after[0]?.link !== "at" || is.relation.arity === "change") &&
          named(before) === named(after)) ||
        is.relation.name === "rename"
      );
    return (
      before[0]?.link === "at" &&
      (is.marked || namesAttribute(was)) &&
      named(before) === named(after) &&
      (verbs.size === 1 || is.relation.arity !== "unknown")
    );
  }
  if (was.relation.arity === "one" || /^(?:move|join)$/.test(was.relation.name))
    return fitsVerb(was, is, { before, after });
  if (!is.marked || was.relation.name === "have" || was.indefinite) return false;
  const sharesPurpose = kept.length > 0 || (is.subject.length > 0 && /^(?:run|deploy|send)$/.test(was.relation.name));
  if (was.relation.arity === "unknown")
    return is.relation.arity === "change" && cosine >= SWITCH_COSINE && named(before) && named(after);
  return sharesPurpose || (is.relation.arity === "change" && is.subject.length > 0 && cosine >= SWITCH_COSINE);
}

/** One verb can serve two attributes: people live "in Oslo" and "in a flat", work "at Acme" and "on billing". */
function fitsVerb(was: Clause, is: Clause, { before, after }: Rivals): boolean {
  const [a, b] = [before[0], after[0]];
  if (!a || !b) return false;
  const verbs = [was.relation.name, is.relation.name];
  const sameSort = before.some(({ tag }) => tag === "PROPN") === after.some(({ tag }) => tag === "PROPN");
  if (verbs.includes("work")) {
    const sameRole = a.preposition === b.preposition || is.relation.name !== "work";
    return (
      sameRole &&
      sameSort &&
      !/^(?:on|над|with|с)$/.test(a.preposition) &&
      verbs.every((verb) => /^(?:work|join)$/.test(verb) || (verb === "change" && /[а-я]/.test(is.verb)))
    );
  }
  if (verbs.includes("live") || verbs.includes("move")) {
    const known = [...before, ...after].some(({ kinds }) => kinds.length > 0);
    const sameRole = a.preposition === b.preposition || verbs[0] !== verbs[1];
    if (verbs.every((verb) => /^(?:live|move)$/.test(verb)))
      return sameRole && sameSort && !known && was.indefinite === is.indefinite;
  }
  if (was.relation.name === "listen") return false;
  return (
    verbs[0] === verbs[1] ||
    (is.marked && (is.relation.arity === "change" || verbs.every((verb) => /^(?:host|run|deploy|name|be)$/.test(verb))))
  );
}
