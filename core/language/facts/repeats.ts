import type { Clause, Term } from "./clause.ts";
import { spellingOf } from "./keys.ts";
import type { Statement } from "./statement.ts";

/** Verbs of these relations differ enough in meaning that only the same word repeats them. */
const LOOSE = new Set([
  "change",
  "drop",
  "quit",
  "send",
  "become",
  "require",
  "support",
  "depend",
  "cost",
  "visit",
  "expose",
  "store",
]);
const MODALS = ["can", "must", "should", "usually", "можно", "обычно"];
const CONTAINERS = new Set(["server", "service", "environment", "сервер", "сервис"]);

/** Whether the newer statement says nothing that the older does not. */
export function repeats(older: Statement, newer: Statement): boolean {
  return (
    older.condition === newer.condition &&
    older.scope === newer.scope &&
    older.unsure === newer.unsure &&
    (newer.aside === "" || newer.aside === older.aside) &&
    newer.clauses.length > 0 &&
    newer.clauses.every((clause, at) => older.clauses[at] !== undefined && repeatsClause(older.clauses[at], clause))
  );
}

export function repeatsClause(older: Clause, newer: Clause): boolean {
  return (
    older.negations === newer.negations &&
    older.tense === newer.tense &&
    sameVerb(older, newer) &&
    samePerson(older, newer) &&
    MODALS.every((modal) => older.force.includes(modal) === newer.force.includes(modal)) &&
    newer.force.every((word) => word === "still" || older.force.includes(word)) &&
    (newer.former.length === 0 || phrasesOf(newer.former) === phrasesOf(older.former)) &&
    rolesOf(older) === rolesOf(newer)
  );
}

function sameVerb(older: Clause, newer: Clause): boolean {
  if (older.relation.name !== newer.relation.name) return false;
  return !LOOSE.has(older.relation.name) || older.verb.slice(0, 4) === newer.verb.slice(0, 4);
}

function samePerson(older: Clause, newer: Clause): boolean {
  return older.person === newer.person || (older.person !== "self" && newer.person !== "self");
}

/** Who does what to whom. Prepositional phrases may come in any order, on either side of the verb. */
function rolesOf({ subject, object }: Clause): string {
  const isCore = ({ link }: Term): boolean => link === "" || link === "of";
  const owners = (terms: readonly Term[]): Term[] => [
    ...terms.filter(({ link }) => link === "of"),
    ...terms.filter(({ link }) => link === ""),
  ];
  const named = owners(subject).filter(({ text }, at) => at === 0 || !CONTAINERS.has(text));
  const circumstances = [...subject, ...object].filter((term) => !isCore(term));
  return [spell(named), spell(owners(object)), phrasesOf(circumstances)].join(" | ");
}

function phrasesOf(terms: readonly Term[]): string {
  const phrases = [...Map.groupBy(terms, ({ phrase }) => phrase).values()];
  return phrases
    .map((phrase) => `${phrase[0]?.link} ${spell(phrase)}`)
    .sort((a, b) => (a.split(" ")[0] ?? "").localeCompare(b.split(" ")[0] ?? ""))
    .join(", ");
}

/** Endings count: `user` is not `users`, and in Russian they tell the subject from the object. */
function spell(terms: readonly Term[]): string {
  return terms.map(({ text }) => spellingOf(text)).join(" ");
}
