import { type Alignment, essential, inSameRole, isAnchored } from "./alignment.ts";
import { type Clause, isLinked, isNumber, isOfKind, isTemporal, states, type Term } from "./clause.ts";
import { isExclusive } from "./kinds.ts";
import type { Rivals } from "./rival-measures.ts";
import { namesAttribute } from "./subjects.ts";

/** With values that the lexicon does not know, "switched to" needs the model to see the two texts as close. */
const SWITCH_COSINE = 0.55;
const LONGEST_VALUE = 4;

/** A thing that works on one of these may work on the others as well. */
const PLATFORMS = ["os", "browser", "phone"];

/** A candidate pair of values, and where they stand. */
interface Slot extends Rivals {
  readonly was: Clause;
  readonly is: Clause;
  /** The first term of each value. */
  readonly old: Term;
  readonly fresh: Term;
  /** Whether the old value comes straight after the verb. */
  readonly leads: boolean;
  readonly anchored: boolean;
  readonly kept: readonly Term[];
}

/** The old and the new name or word of one single-valued attribute, if that is how the clauses differ. */
export function rivalNames(alignment: Alignment, cosine: number): Rivals | undefined {
  const { older, newer, kept } = alignment;
  const [before, after] = [firstPhrase(older.object), firstPhrase(newer.object)];
  const [old, fresh] = [before[0], after[0]];
  if (!old || !fresh || !inSameRole(old, fresh, alignment) || isTemporal(old) || isTemporal(fresh)) return undefined;
  // It says what it replaces, and that is something else.
  if (newer.clause.former.length > 0) return undefined;
  const leads = older.clause.object[0]?.phrase === old.phrase;
  // A purpose, or a word beside an unchanged amount, says which case is meant.
  if ((isLinked(old, "for") && !states(older.clause, "work")) || (!leads && kept.some(isNumber))) return undefined;
  const slot = {
    was: older.clause,
    is: newer.clause,
    before,
    after,
    old,
    fresh,
    leads,
    kept,
    anchored: isAnchored(alignment),
  };
  const kinds = before
    .flatMap((term) => term.kinds)
    .filter((kind) => kind !== "number" && after.some((term) => isOfKind(term, kind)));
  const rival = kinds.length > 0 ? kindAllowsOne(slot, kinds) : couldBeValues(slot) && slotHoldsOne(slot, cosine);
  return rival ? { before, after } : undefined;
}

function firstPhrase(terms: readonly Term[]): Term[] {
  const named = essential(terms);
  return named.filter(({ phrase }) => phrase === named[0]?.phrase);
}

function isName(terms: readonly Term[]): boolean {
  return terms.some(({ tag }) => tag === "PROPN");
}

function isKnown(terms: readonly Term[]): boolean {
  return terms.some((term) => !isNumber(term) && term.kinds.some((kind) => !kind.includes("#")));
}

/** For two values of one known kind, such as two databases. */
function kindAllowsOne({ was, is, before, after, old, leads, kept }: Slot, kinds: readonly string[]): boolean {
  const pure = [...before, ...after].every((term) => isNumber(term) || isOfKind(term, ...kinds));
  const platform = kinds.some((kind) => PLATFORMS.includes(kind));
  if (platform && (states(was, "work") || (states(was, "run") && !is.marked))) return false;
  if (states(was, "require") && is.relation.arity !== "change") return false;

  // An upgrade keeps the thing and changes its version.
  if (/^(?:up|down)grade|^bump|^обнов/.test(is.verb) && after.some(isNumber)) return false;
  if (is.marked) return pure || (leads && !states(was, "have") && was.relation.arity !== "unknown");
  if (states(was, "have")) return false;
  if (!pure) return leads && (namesAttribute(was) || (kinds.includes("occupation") && states(was, "work")));
  if (kinds.some(isExclusive)) return leads || !isKnown(kept);
  if (!leads) return states(was, "store", "host");
  if (states(was, "be")) return was.subject.length > 0 && !was.indefinite;
  if (was.relation.name !== is.relation.name) return false;
  if (states(was, "use")) return !kinds.includes("language") && kept.some((term) => isLinked(term, "for", "as"));
  const passive = was.subject.length > 0 && was.verb.endsWith("ed") && isLinked(old, "at", "with", "to");
  return was.relation.arity === "one" || states(was, "prefer", "run") || passive;
}

/** Descriptions are not values: "my manager is Tom" and "my manager is sick" are both true. */
function couldBeValues({ was, before, after, kept, old }: Slot): boolean {
  const describes = (terms: readonly Term[]): boolean =>
    terms.length > LONGEST_VALUE ||
    (!isKnown(terms) && terms.every(({ tag }) => /^(?:ADJ|ADV|VERB|ADP|NUM)$/.test(tag))) ||
    terms.every((term) => isOfKind(term, "health", "switch", "status", "colour"));
  const sharesHead = kept.some(({ phrase }) => phrase === old.phrase);
  const unlike = isKnown(before) && isKnown(after) && !states(was, "store", "work");
  return !unlike && !kept.some(isNumber) && (sharesHead || !(describes(before) || describes(after)));
}

/** For two values that the lexicon does not pair. The subject or the verb has to show that only one can hold. */
function slotHoldsOne(slot: Slot, cosine: number): boolean {
  const { was, is, before, after, old, leads, kept } = slot;
  const bothNames = isName(before) && isName(after);
  if (states(was, "store", "host", "send", "deploy") && old.link === "") return false;
  if (states(was, "have", "require")) return false;
  if (!leads) return slot.anchored && is.marked && bothNames && isLinked(old, "at", "to", "with", "by");
  if (was.relation.arity === "post") return is.marked && bothNames && slot.anchored;
  if (states(was, "work")) return isSameSideOfWork(slot);
  if (states(was, "live") && states(is, "live", "move")) return isSameSortOfHome(slot);
  if (!slot.anchored) return false;
  if (states(was, "be")) return copulaHoldsOne(slot);
  const changed = is.relation.arity === "change";
  if (was.relation.arity === "one") {
    const sameVerb =
      was.relation.name === is.relation.name || changed || (is.marked && states(is, "host", "run", "deploy", "be"));
    return sameVerb && !states(was, "listen") && isName(before) === isName(after);
  }
  if (!is.marked || was.indefinite) return false;
  if (changed && is.subject.length > 0 && cosine >= SWITCH_COSINE) return true;
  if (was.relation.arity === "unknown") return bothNames && old.link !== "";
  return kept.some(({ phrase }) => phrase !== old.phrase) || (old.link !== "" && (bothNames || is.subject.length > 0));
}

function copulaHoldsOne({ was, is, before, after, old, fresh }: Slot): boolean {
  if (states(is, "rename")) return namesAttribute(was);
  if (!states(is, "be", "name", "use", "host", "run", "live") && is.relation.arity !== "change") return false;
  if (isName(before) !== isName(after) || was.indefinite !== is.indefinite) return false;
  if (isLinked(old, "at")) return fresh.link !== "" && (is.marked || namesAttribute(was));
  return namesAttribute(was) && (fresh.link === "" || is.relation.arity === "change");
}

/** People work "at Acme", "as a nurse" and "on billing" all at once, and they join clubs as well as firms. */
function isSameSideOfWork({ is, before, after, old, fresh, kept }: Slot): boolean {
  if (isName(before) !== isName(after) || /^(?:with|с|над)$/.test(old.preposition)) return false;
  if (old.preposition === "on") return is.marked && kept.some(({ key }) => key === "team");
  if (states(is, "join"))
    return after.every(({ tag }) => tag === "PROPN") && !is.indefinite && /^(?:at|for|в|)$/.test(old.preposition);
  if (!states(is, "work")) return is.verb.startsWith("переш") && fresh.preposition === old.preposition;
  const employer = ({ preposition }: Term): boolean => /^(?:at|for|)$/.test(preposition);
  return old.preposition === fresh.preposition || (employer(old) && employer(fresh));
}

/** People live "in Oslo", "in a flat" and "on Elm Street" all at once, and they move "to Linux" too. */
function isSameSortOfHome({ was, is, before, after, old, fresh }: Slot): boolean {
  const sameRole = old.preposition === fresh.preposition || old.preposition === "" || states(is, "move");
  const sameSort = isName(before) === isName(after);
  return sameRole && sameSort && was.indefinite === is.indefinite && isKnown(before) === isKnown(after);
}
