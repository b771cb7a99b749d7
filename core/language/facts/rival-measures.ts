import { type Alignment, inSameRole, isAnchored } from "./alignment.ts";
import { type Clause, isLinked, isNumber, isOfKind, isTemporal, states, type Term } from "./clause.ts";
import { OCCASION } from "./nouns.ts";
import type { Rivals } from "./slot.ts";
import { namesAttribute } from "./subjects.ts";

function isMeasure(term: Term): boolean {
  return isNumber(term) || isTemporal(term);
}

/** A time or a date, including the bare ones of "at 9" and "in 2024". */
function saysWhen(term: Term): boolean {
  return isTemporal(term) || (isLinked(term, "at") && /^(?:19|20)?\d\d?$/.test(term.key));
}

/** The old and the new number, amount or time of one attribute, if that is how the clauses differ. */
export function rivalMeasures(alignment: Alignment): Rivals | undefined {
  const { older, newer } = alignment;
  const [olds, news] = [older.object.filter(isMeasure), newer.object.filter(isMeasure)];
  const before = olds.filter((a) => news.some((b) => areComparable(a, b, alignment)));
  const after = news.filter((b) => olds.some((a) => areComparable(a, b, alignment)));
  if (before.length === 0 || !isAnchored(alignment)) return undefined;
  const another = newer.clause.indefinite && after.some(isTemporal);
  const holds = newer.clause.marked || (!another && isTheValue(before, alignment) && hasOneValue(older.clause, before));
  return holds ? { before, after } : undefined;
}

/** Of one kind, or one of them bare where the clause leaves no doubt about its unit. */
function areComparable(a: Term, b: Term, alignment: Alignment): boolean {
  // "Rolled back on Friday" dates the change, where "moved to Friday" gives a value.
  const datesChange = alignment.newer.clause.relation.arity === "change" && /^(?:on|in|at)$/.test(b.preposition);
  if (datesChange || !inSameRole(a, b, alignment)) return false;
  if (isOfKind(a, ...b.kinds)) return true;
  if (!isNumber(a) || !isNumber(b)) return false;
  const unitIsClear = alignment.newer.clause.relation.arity === "change" || namesAttribute(alignment.older.clause);
  return (
    [a, b].some((term) => isOfKind(term, "number")) &&
    (unitIsClear || (saysWhen(a) && saysWhen(b)) || isOfKind(a, "time"))
  );
}

/** With two measures, one usually says which case the other is for: "5 in March", "at 10 on Mondays". */
function isTheValue(changed: readonly Term[], { older, kept }: Alignment): boolean {
  const phrases = new Set(changed.map(({ phrase }) => phrase));
  const recurs = older.clause.object.some(
    (term) => isOfKind(term, "date") && (term.text.endsWith("s") || isLinked(term, "by")),
  );
  if (phrases.size > 1 && (recurs || !changed.every(saysWhen))) return false;
  if (!changed.some(saysWhen)) return true;
  const others = kept.filter((term) => isMeasure(term) && !phrases.has(term.phrase));
  return others.every((term) => saysWhen(term) && (!recurs || isOfKind(term, "date")));
}

function hasOneValue(clause: Clause, values: readonly Term[]): boolean {
  if (clause.relation.arity === "one" || states(clause, "prefer") || namesAttribute(clause)) return true;
  if (values.some(saysWhen)) return values.every((term) => isOfKind(term, "frequency")) || hasOneTime(clause, values);
  // A bare number that counts nothing may be a name: "returns 404", "allows port 22".
  const last = values.at(-1);
  const counts = clause.object.some((term, at) => clause.object[at - 1] === last && term.phrase === last?.phrase);
  if (counts || !values.every((term) => isOfKind(term, "number"))) return true;
  if (clause.verb !== "") return clause.relation.arity !== "unknown";
  return clause.subject.length === 1 || clause.subject.some(({ key }) => /^(?:max|min|макс|мин)/.test(key));
}

/** "The review is on Monday" has one date. "A meeting", "I swim" and "Ben is free" may have many. */
function hasOneTime(clause: Clause, values: readonly Term[]): boolean {
  if (clause.indefinite || states(clause, "have")) return false;
  const dated = values.some((term) => isOfKind(term, "date"));
  if (dated && (clause.relation.arity === "unknown" || !clause.object.every(isMeasure))) return false;
  if (!states(clause, "be"))
    return clause.subject.length > 0 || (clause.person !== "self" && clause.relation.arity !== "unknown");
  return /^\p{L}/u.test(clause.verb) || (!dated && !clause.subject.some(({ key }) => OCCASION.has(key)));
}
