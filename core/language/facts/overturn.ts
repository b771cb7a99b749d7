import { type Alignment, align, has, sameSubject } from "./alignment.ts";
import type { Clause, Term } from "./clause.ts";
import { COLLECTION, OMISSIBLE, SINGLES_OUT } from "./nouns.ts";
import { concernsSame } from "./relations.ts";
import { isTemporal, type Rivals, rivalsOf } from "./rivals.ts";

export type Verdict = "replace" | "conflict" | "new";

/** Whether the newer clause makes the older one untrue, may do so, or is about something else. */
export function overturns(older: Clause, newer: Clause, cosine: number): Verdict {
  const alignment = align(older, newer);
  if (!sameSubject(alignment) || !concernsSame(older.relation, newer.relation)) return "new";
  // What happened stays true, and a tale of the past does not undo the present.
  const settles =
    newer.object.every(({ kinds }) => kinds.includes("status") || kinds.includes("switch")) && newer.object.length > 0;
  if (older.tense === "past" || (newer.tense === "past" && !settles && !newer.marked))
    return older.negations === newer.negations ? "new" : "conflict";
  if (older.negations > 1 || newer.negations > 1) return "conflict";
  if (older.negations !== newer.negations) return denial(alignment);
  if (older.negations === 1) return "new";
  return alignment.retracts ? retraction(alignment) : newValue(alignment, cosine);
}

function essential(terms: readonly Term[]): Term[] {
  return terms.filter(({ key }) => !OMISSIBLE.has(key));
}

/** Says when a change took place, and does not narrow it. */
function datesChange(term: Term, clause: Clause): boolean {
  return (
    clause.marked &&
    (term.link === "after" ||
      (isTemporal(term) && term.link !== "for" && /^(?:change|end)$/.test(clause.relation.arity)))
  );
}

/** One clause affirms what the other denies. */
function denial({ older, newer, kept }: Alignment): Verdict {
  const [was, is] = [older.clause, newer.clause];
  const added = essential(newer.object).filter((term) => !datesChange(term, is));
  const dropped = essential(older.object);
  if (added.length > 0) return dropped.length > 0 ? "new" : "conflict";
  const swapped =
    was.relation.name === is.relation.name &&
    was.subject.some(({ key }) => has(is.object, key)) &&
    is.subject.some(({ key }) => has(was.object, key));
  if (
    swapped ||
    kept.some((term) =>
      is.object.some(({ key, link }) => key === term.key && link !== term.link && is.relation.arity !== "end"),
    )
  )
    return "new";
  if (is.relation.arity === "change") return "conflict";
  if (dropped.length === 0) return "replace";
  // "No longer uses Redis" ends "uses Redis for sessions", but not "uses Redis and Kafka".
  const details =
    dropped.every(({ phrase }) => kept.every((term) => term.phrase < phrase)) &&
    (kept.length > 0 || (is.relation.arity === "end" && dropped.every(isTemporal)));
  return is.marked && is.negations === 1 && details && !was.lists ? "replace" : "conflict";
}

/** The newer clause names the old value itself. */
function retraction({ older, newer }: Alignment): Verdict {
  const added = essential(newer.object).filter((term) => !datesChange(term, newer.clause));
  const narrowed = added.some(({ phrase }) => phrase !== added[0]?.phrase);
  const unsure = newer.clause.tense === "future" || (newer.clause.relation.arity === "change" && !newer.clause.marked);
  return narrowed || unsure || older.clause.lists ? "conflict" : "replace";
}

function newValue(alignment: Alignment, cosine: number): Verdict {
  const [was, is] = [alignment.older.clause, alignment.newer.clause];
  const pilesUp =
    was.subject.length > 0 &&
    COLLECTION.has(was.subject.at(-1)?.key ?? "") &&
    /^(?:is|are|:|—|-|)$/.test(was.verb) &&
    !was.subject.some(({ key }) => SINGLES_OUT.has(key));
  if (was.relation.arity === "many") return "new";
  const rivals = rivalsOf(alignment, cosine);
  if (!rivals) return is.marked || cosine >= RELATED_COSINE ? "conflict" : "new";
  if (pilesUp && !rivals.before.every(({ tag }) => tag === "NUM" && was.verb !== ":")) return "new";
  const doubtful =
    (is.inverted && !is.marked) ||
    (is.relation.arity === "change" && !is.marked) ||
    (is.tense === "future" && was.tense !== "future" && !rivals.after.every(isTemporal)) ||
    (is.force.includes("can") && !rivals.after.every(({ tag }) => tag === "NUM")) ||
    (was.subject.length === 0 && was.person === undefined && was.verb === "");
  return doubtful || differsElsewhere(alignment, rivals) ? "conflict" : "replace";
}

/** Two claims about one subject that are this close may be at odds. */
const RELATED_COSINE = 0.7;

/** Anything that differs besides the value may be what tells two true facts apart. */
function differsElsewhere({ older, newer }: Alignment, { before, after }: Rivals): boolean {
  const is = newer.clause;
  const dropped = older.object.filter((term) => !before.includes(term));
  const added = newer.object.filter((term) => !after.includes(term) && !datesChange(term, is));
  if (dropped.length > 0 && added.length > 0 && !(is.marked && isLifeChange(is))) return true;
  if (!is.marked)
    return (
      essential([...dropped, ...added]).length > 0 || (older.clause.lists && before.every(({ tag }) => tag !== "NUM"))
    );
  const narrows = ({ link, phrase }: Term): boolean =>
    /^(?:for|during|except|without|with)$/.test(link) && phrase !== before[0]?.phrase;
  if (older.clause.lists && dropped.length > 0) return true;
  if (isLifeChange(is)) return added.some(({ link, tag }) => link === "during" || (link === "for" && tag === "NUM"));
  return essential(dropped).some(narrows) || essential(added).length > 0;
}

/** A move or a new job is often told with details, and none of them narrows it. */
function isLifeChange({ relation, object }: Clause): boolean {
  return (
    /^(?:live|work|join)$/.test(relation.name) ||
    (relation.name === "move" && object[0]?.tag === "PROPN" && object[0].kinds.length === 0)
  );
}
