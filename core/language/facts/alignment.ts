import type { Clause, Term } from "./clause.ts";
import { BACK_REFERENCE } from "./grammar.ts";
import { keyOf, keySet } from "./keys.ts";
import { ATTRIBUTE, OMISSIBLE, OURSELVES } from "./nouns.ts";

/** What one clause has and the other lacks. */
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
  live: keySet("city location home город"),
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
  const former = newer.former.filter(
    ({ key }) => !OMISSIBLE.has(key) && !has([...newer.subject, ...newer.object], key),
  );
  return {
    older: before,
    newer: sideOf(newer, older),
    kept: older.object.filter(({ key }) => has([...newer.subject, ...newer.object], key)),
    retracts: former.length > 0 && former.every(({ key }) => before.object.some((term) => sameValue(term.key, key))),
  };
}

export function has(terms: readonly Term[], key: string): boolean {
  return terms.some((term) => term.key === key);
}

/** "From 30 to 60 seconds" leaves the first unit out. */
function sameValue(key: string, former: string): boolean {
  return key === former || key.startsWith(`${former} `);
}

function sideOf(clause: Clause, other: Clause): Side {
  const theirs = [...other.subject, ...other.object];
  const kinds = new Set([...clause.object, ...other.object].flatMap((term) => term.kinds).map(keyOf));
  const implied = ({ key }: Term): boolean => [clause, other].some(({ relation }) => IMPLIED[relation.name]?.has(key));
  const own = (term: Term): boolean => !has(theirs, term.key) && !implied(term) && !kinds.has(term.key);
  return { clause, subject: clause.subject.filter(own), object: clause.object.filter(own) };
}

/** Whether two clauses speak of one thing. */
export function sameSubject({ older, newer, retracts }: Alignment): boolean {
  const people = [older.clause.person, newer.clause.person];
  if (people.includes("self") && people.includes("group")) return false;
  if (older.subject.length > 0 && newer.subject.length > 0) return false;
  if (older.clause.subject.some(({ text }) => BACK_REFERENCE.has(text))) return false;
  if (areNamesakes(older.clause.subject[0], newer.clause.subject[0])) return false;
  const [fuller, barer] = older.subject.length > 0 ? [older, newer] : [newer, older];
  if (barer.clause.subject.length > 0) {
    return fuller.subject.every(({ key }) => OMISSIBLE.has(key) || (retracts && ATTRIBUTE.has(key)));
  }
  const personal = barer.clause.person === "self";
  return fuller.subject.every(({ key }) => (OURSELVES.has(key) && !personal) || (retracts && isOurs(key, personal)));
}

/** Parts of any project, which "we switched from X to Y" can be about. */
const PARTS = keySet(`test ci build deploy log code package site api pipeline documentation style
  тесты сборка логи код сайт`);

function isOurs(key: string, personal: boolean): boolean {
  return ATTRIBUTE.has(key) || (!personal && PARTS.has(key));
}

/** Александр and Александра share a stem. */
function areNamesakes(a: Term | undefined, b: Term | undefined): boolean {
  if (!a || !b || a.key !== b.key || a.link !== b.link) return false;
  return [a.text, b.text].some(
    (text, at, both) => text.replace(/й$/, "я").replace(/(?<=[^ая])$/, "а") === both[1 - at] && text !== both[1 - at],
  );
}
