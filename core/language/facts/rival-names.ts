import type { IsAsCloseAs } from "../../profile.ts";
import { isLinked, isNumber, isOfKind, states, type Term } from "./clause.ts";
import { isKnown, isName, type Slot, servesSamePurpose } from "./slot.ts";
import { namesAttribute, namesCollection } from "./subjects.ts";

const LONGEST_VALUE = 4;

/** For two values that the lexicon does not pair. The subject or the verb has to show that only one can hold. */
export function slotHoldsOne(slot: Slot, isAsCloseAs: IsAsCloseAs): boolean {
  const { was, is, old, leads, anchored } = slot;
  if (!couldBeValues(slot) || states(was, "have", "require")) return false;
  // In "we store images in S3" the value is the place.
  if (states(was, "store", "host", "send", "deploy") && old.link === "") return false;
  if (!leads) return anchored && is.marked && areNames(slot) && !states(was, "be") && isMeans(slot);
  if (states(was, "work")) return isSameSideOfWork(slot);
  if (states(was, "live") && states(is, "live", "move")) return isSameSortOfHome(slot);
  if (!anchored) return false;
  if (states(was, "be")) return copulaHoldsOne(slot);
  if (was.relation.arity === "one") return verbHoldsOne(slot);
  return is.marked && !was.indefinite && changeHoldsOne(slot, isAsCloseAs);
}

function areNames({ before, after }: Slot): boolean {
  return isName(before) && isName(after);
}

function couldBeValues({ was, before, after, kept, old }: Slot): boolean {
  const sharesHead = kept.some(({ phrase }) => phrase === old.phrase);
  const unlike = isKnown(before) && isKnown(after) && !states(was, "store", "work");
  return !unlike && !kept.some(isNumber) && (sharesHead || !(describes(before) || describes(after)));
}

/** Descriptions are not values: "my manager is Tom" and "my manager is sick" are both true. */
function describes(terms: readonly Term[]): boolean {
  if (terms.length > LONGEST_VALUE) return true;
  if (isKnown(terms)) return terms.every((term) => isOfKind(term, "health", "switch", "status", "colour"));
  return terms.every(({ tag }) => /^(?:ADJ|ADV|VERB|ADP|NUM)$/.test(tag));
}

/** "Is now tracked in X" names the one means. "Now exports to X" and "now plays with X" name one more. */
function isMeans({ was, old }: Slot): boolean {
  if (was.relation.arity !== "unknown") return isLinked(old, "at", "to", "with", "by");
  return isLinked(old, "at", "by") || (isLinked(old, "with", "from") && was.verb.endsWith("ed"));
}

function copulaHoldsOne(slot: Slot): boolean {
  const { was, is, before, after, old, fresh, kept } = slot;
  if (states(is, "rename")) return namesAttribute(was);
  const changed = is.relation.arity === "change";
  if (!changed && !states(is, "be", "name") && !(is.marked && states(is, "use", "host", "run", "live"))) return false;
  if (isName(before) !== isName(after) || was.indefinite !== is.indefinite) return false;
  // "Our supplier is now Acme" shows by itself that there is one supplier.
  const newHolder =
    is.marked && areNames(slot) && was.verb === "is" && (was.person !== undefined || was.subject.length > 1);
  if (!isLinked(old, "at"))
    return (namesAttribute(was) || (newHolder && !namesCollection(was))) && (fresh.link === "" || changed);
  return fresh.link !== "" && (namesAttribute(was) || (is.marked && (areNames(slot) || kept.length > 0)));
}

function verbHoldsOne({ was, is, before, after, old, fresh }: Slot): boolean {
  if (states(was, "listen") || isName(before) !== isName(after)) return false;
  const sameVerb = was.relation.name === is.relation.name;
  if (is.marked) return sameVerb || is.relation.arity === "change" || states(is, "host", "run", "deploy", "be");
  // A site is hosted "on Vercel" and "in Europe" at once.
  return sameVerb && old.preposition === fresh.preposition && isKnown(before) === isKnown(after);
}

/** The verb allows several values, and the newer clause says that one has changed. */
function changeHoldsOne(slot: Slot, isAsCloseAs: IsAsCloseAs): boolean {
  const { was, is, before, after, old } = slot;
  const involvesLanguage = [...before, ...after].some((term) => isOfKind(term, "language"));
  const switched =
    !involvesLanguage && is.relation.arity === "change" && is.subject.length > 0 && isAsCloseAs("switched");
  if (was.relation.arity === "post") return areNames(slot);
  if (was.relation.arity === "unknown") {
    const related = was.relation.name === is.relation.name || (switched && isKnown(before) === isKnown(after));
    return related && areNames(slot) && isMeans(slot);
  }
  return switched || servesSamePurpose(slot) || (old.link !== "" && (areNames(slot) || is.subject.length > 0));
}

/** People work "at Acme", "as a nurse" and "on billing" all at once, and they join clubs as well as firms. */
function isSameSideOfWork({ is, before, after, old, fresh, kept }: Slot): boolean {
  const isEmployer = ({ preposition }: Term): boolean => /^(?:at|for|в|)$/.test(preposition);
  if (isName(before) !== isName(after) || isLinked(old, "with", "over")) return false;
  if (old.preposition === "on") return is.marked && kept.some(({ key }) => key === "team");
  if (states(is, "join")) return isEmployer(old) && !is.indefinite && after.every(({ tag }) => tag === "PROPN");
  if (!states(is, "work") && !is.verb.startsWith("переш")) return false;
  return old.preposition === fresh.preposition || (isEmployer(old) && isEmployer(fresh));
}

/** People live "in Oslo", "in a flat" and "on Elm Street" all at once, and they move "to Linux" too. */
function isSameSortOfHome({ was, is, before, after, old, fresh }: Slot): boolean {
  const sameRole = states(is, "move") ? isLinked(old, "at") : [fresh.preposition, ""].includes(old.preposition);
  const sameSort = isName(before) === isName(after) && isKnown(before) === isKnown(after);
  return sameRole && sameSort && was.indefinite === is.indefinite;
}
