import type { IsAsCloseAs } from "../../profile.ts";
import { type Alignment, align, essential } from "./alignment.ts";
import { outcomeOf } from "./arrange.ts";
import { type Clause, hasKey, isLinked, isNumber, isOfKind, isTemporal, states, type Term } from "./clause.ts";
import { concernsSame } from "./relations.ts";
import { kindAllowsOne, sharedKinds } from "./rival-kinds.ts";
import { rivalMeasures } from "./rival-measures.ts";
import { slotHoldsOne } from "./rival-names.ts";
import { type Rivals, slotOf } from "./slot.ts";
import { namesCollection, sameSubject } from "./subjects.ts";

export type Verdict = "replace" | "conflict" | "new";

/** Whether the newer clause makes the older one untrue, may do so, or is about something else. */
export function overturns(earlier: Clause, newer: Clause, isAsCloseAs: IsAsCloseAs): Verdict {
  const older = outcomeOf(earlier);
  const alignment = align(older, newer);
  if (!sameSubject(alignment) || !concernsSame(older.relation, newer.relation)) return "new";
  if (isHistory(older, newer)) return older.negations === newer.negations ? "new" : "conflict";
  if (older.negations > 1 || newer.negations > 1) return "conflict";
  if (older.negations !== newer.negations) return denial(alignment);
  if (older.negations === 1) return "new";
  if (newer.relation.arity === "change" && !newer.marked) return "conflict";
  return alignment.retracts ? retraction(alignment) : newValue(alignment, isAsCloseAs);
}

/** What happened stays true, and a tale of the past does not undo the present, unless it sets a state: "was closed". */
function isHistory(older: Clause, newer: Clause): boolean {
  const [value] = newer.object;
  const setsState =
    value !== undefined && isOfKind(value, "status", "switch", "marriage") && /ed$|[нт][аоы]?$/.test(value.text);
  return older.tense === "past" || (newer.tense === "past" && !setsState && !newer.marked);
}

/** What the newer clause adds, apart from when its change took place. */
function additions({ newer: { clause, object } }: Alignment): Term[] {
  const event = clause.relation.arity === "change" || clause.relation.arity === "end";
  const datesChange = (term: Term): boolean =>
    isLinked(term, "after") || (event && isTemporal(term) && !isLinked(term, "for"));
  return object.filter((term) => !(clause.marked && datesChange(term)));
}

/** One clause affirms what the other denies. */
function denial(alignment: Alignment): Verdict {
  const { older, newer, kept } = alignment;
  const [was, is] = [older.clause, newer.clause];
  const dropped = essential(older.object);
  if (essential(additions(alignment)).length > 0) return dropped.length > 0 ? "new" : "conflict";
  if (rolesDiffer(was, is)) return "new";
  if (is.relation.arity === "change") return "conflict";
  if (dropped.length === 0) return "replace";
  // "No longer uses Redis" ends "uses Redis for sessions", but not "uses Redis and Kafka".
  const onlyDetails =
    kept.length > 0
      ? dropped.every(({ phrase }) => kept.every((term) => term.phrase < phrase))
      : is.relation.arity === "end" && dropped.every(isTemporal);
  return is.marked && is.negations === 1 && onlyDetails && !was.lists ? "replace" : "conflict";
}

/** The same words can say another thing: "Tom likes Sue" and "Sue likes Tom", "before lunch" and "after lunch". */
function rolesDiffer(was: Clause, is: Clause): boolean {
  const crosses = (a: Clause, b: Clause): boolean =>
    a.subject.some(({ key }) => hasKey(b.object, key) && !hasKey(b.subject, key));
  if (crosses(was, is) && crosses(is, was)) return true;
  const relinked = ({ key, link }: Term): boolean =>
    hasKey(is.object, key) && !is.object.some((term) => term.key === key && term.link === link);
  return was.relation.name === is.relation.name && was.object.some(relinked);
}

/** The newer clause names the old value itself. */
function retraction(alignment: Alignment): Verdict {
  const narrowed = new Set(essential(additions(alignment)).map(({ phrase }) => phrase)).size > 1;
  return narrowed || alignment.newer.clause.tense === "future" || alignment.older.clause.lists ? "conflict" : "replace";
}

function newValue(alignment: Alignment, isAsCloseAs: IsAsCloseAs): Verdict {
  const [was, is] = [alignment.older.clause, alignment.newer.clause];
  const rivals = rivalsOf(alignment, isAsCloseAs);
  if (was.relation.arity === "many" && !rivals) return "new";
  if (!rivals) return is.marked || isAsCloseAs("rival") ? "conflict" : "new";
  const isStatus = rivals.before.every((term) => isOfKind(term, "status", "priority") || isNumber(term));
  if (states(was, "be") && namesCollection(was) && !(isStatus && was.verb !== ":") && !is.marked) return "new";
  const doubtful =
    (is.inverted && !is.marked) ||
    (is.tense === "future" && was.tense !== "future" && !rivals.after.every(isTemporal)) ||
    (is.force.includes("can") && !rivals.after.every(isNumber)) ||
    (was.subject.length === 0 && was.verb === "");
  return doubtful || differsElsewhere(alignment, rivals) ? "conflict" : "replace";
}

function rivalsOf(alignment: Alignment, isAsCloseAs: IsAsCloseAs): Rivals | undefined {
  const { older, newer } = alignment;
  if (older.clause.relation.arity === "many") {
    // Such a verb has many objects, but one count of each: "now includes 5 seats".
    const recounts = newer.clause.marked && older.clause.object[0] === older.object[0] && alignment.kept.length > 0;
    return recounts ? rivalMeasures(alignment) : undefined;
  }
  const measures = rivalMeasures(alignment);
  return measures && !differsElsewhere(alignment, measures)
    ? measures
    : (rivalWords(alignment, isAsCloseAs) ?? measures);
}

function rivalWords(alignment: Alignment, isAsCloseAs: IsAsCloseAs): Rivals | undefined {
  const slot = slotOf(alignment);
  if (!slot) return undefined;
  const kinds = sharedKinds(slot);
  return (kinds.length > 0 ? kindAllowsOne(slot, kinds) : slotHoldsOne(slot, isAsCloseAs)) ? slot : undefined;
}

/** Anything that differs besides the value may be what tells two true facts apart. */
function differsElsewhere(alignment: Alignment, { before, after }: Rivals): boolean {
  const [was, is] = [alignment.older.clause, alignment.newer.clause];
  const dropped = alignment.older.object.filter((term) => !before.includes(term));
  const added = additions(alignment).filter((term) => !after.includes(term));
  if (was.lists && dropped.length > 0) return true;
  if (is.marked && isLifeChange(is))
    return added.some((term) => isLinked(term, "during") || (isLinked(term, "for") && isNumber(term)));
  if (dropped.length > 0 && added.length > 0) return true;
  if (essential(added).length > 0) return true;
  if (!is.marked) return essential(dropped).length > 0;
  // A marked change may leave out the rest of the value, its unit and its time, but not which case it is for.
  const understood = (term: Term): boolean =>
    (term.phrase === before[0]?.phrase && term !== was.object[0]) || isLinked(term, "per", "as") || isTemporal(term);
  return !essential(dropped).every(understood);
}

/** A move or a new job is often told with details, and none of them narrows it. */
function isLifeChange(clause: Clause): boolean {
  return states(outcomeOf(clause), "live", "work");
}
