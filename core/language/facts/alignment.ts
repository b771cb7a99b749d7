import { type Clause, hasKey, isLinked, isOfKind, states, type Term } from "./clause.ts";
import { keyOf, keySet } from "./keys.ts";
import { OMISSIBLE, OURSELVES } from "./nouns.ts";

/** A clause, with the terms of it that the other one lacks. */
export interface Side {
  readonly clause: Clause;
  readonly subject: readonly Term[];
  readonly object: readonly Term[];
}

/** Two clauses laid side by side. */
export interface Alignment {
  readonly older: Side;
  readonly newer: Side;
  /** The older clause's object terms that the newer has too. */
  readonly kept: readonly Term[];
  /** Whether the newer clause names the older one's value as the one that no longer holds. */
  readonly retracts: boolean;
}

/** Nouns that a verb says by itself: "my city is X" and "I live in X". */
const IMPLIED: Readonly<Record<string, ReadonlySet<string>>> = {
  live: keySet("city location город"),
  move: keySet("city location город"),
  work: keySet("employer job работа работодатель"),
  join: keySet("employer"),
  quit: keySet("job работа"),
  drive: keySet("car машина"),
  cost: keySet("price cost цена стоимость"),
  weigh: keySet("weight вес"),
  name: keySet("name имя"),
  rename: keySet("name имя название"),
  drop: keySet("support поддержка"),
};

export function align(older: Clause, newer: Clause): Alignment {
  const before = sideOf(older, newer);
  const claimed = [...newer.subject, ...newer.object];
  const former = essential(newer.former).filter(({ key }) => !hasKey(claimed, key));
  // "From 30 to 60 seconds" leaves the first unit out.
  const heldBefore = ({ key }: Term): boolean => before.object.some((term) => `${term.key} `.startsWith(`${key} `));
  return {
    older: before,
    newer: sideOf(newer, older),
    kept: older.object.filter(({ key }) => hasKey(claimed, key)),
    retracts: former.length > 0 && former.every(heldBefore),
  };
}

function sideOf(clause: Clause, other: Clause): Side {
  const theirs = [...other.subject, ...other.object];
  // "Our database is MySQL" and "we use Postgres": two values of a kind name that kind.
  const shared = clause.object
    .flatMap((term) => term.kinds)
    .filter((kind) => other.object.some((term) => isOfKind(term, kind)));
  const kinds = new Set(
    shared.filter((kind) => !/^(?:address|number|date|time|size|path|email)$/.test(kind)).map(keyOf),
  );
  const implied = (key: string): boolean =>
    kinds.has(key) || [clause, other].some(({ relation }) => IMPLIED[relation.name]?.has(key));
  const own = ({ key }: Term): boolean => !hasKey(theirs, key) && !implied(key);
  return { clause, subject: clause.subject.filter(own), object: clause.object.filter(own) };
}

/** Whether more than "I" or "we" ties the clauses together. "We use X" and "we switched to Y" may be about any two things. */
export function isAnchored({ older, newer, kept }: Alignment): boolean {
  const [was, is] = [older.clause, newer.clause];
  return (
    was.relation.name === is.relation.name ||
    essential(kept).length > 0 ||
    was.subject.some(({ key }) => hasKey([...is.subject, ...is.object], key))
  );
}

/** The terms without those that a wording may as well leave out. */
export function essential(terms: readonly Term[]): Term[] {
  return terms.filter((term) => !(isLinked(term, "for") ? OURSELVES : OMISSIBLE).has(term.key));
}

/** Whether an older and a newer term stand to their verbs in the same way: "at 9" and "moved to 10", but not "until 10". */
export function inSameRole(before: Term, after: Term, { older, newer }: Alignment): boolean {
  if (before.link === after.link) return true;
  if (!isPlainValue(after, newer.clause)) return false;
  return (
    isPlainValue(before, older.clause) ||
    (newer.clause.relation.arity === "change" && isLinked(before, "by", "with", "of", "until", "after", "for"))
  );
}

function isPlainValue(term: Term, clause: Clause): boolean {
  if (isLinked(term, "to", "until")) {
    return (
      clause.relation.arity === "change" ||
      states(clause, "deploy", "send") ||
      /^(?:set|pinned|defaults?)$/.test(clause.verb)
    );
  }
  if (isLinked(term, "for")) return states(clause, "work") || /^(?:scheduled|planned|set)$/.test(clause.verb);
  if (isLinked(term, "with")) return /^(?:built|powered)$/.test(clause.verb);
  return isLinked(term, "", "at") || (isLinked(term, "as") && states(clause, "work"));
}
