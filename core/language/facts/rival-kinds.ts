import { type Clause, isLinked, isNumber, isOfKind, states } from "./clause.ts";
import { isExclusive } from "./kinds.ts";
import { isKnown, type Slot, servesSamePurpose } from "./slot.ts";
import { namesAttribute } from "./subjects.ts";

/** A thing that works on one of these may work on the others as well. */
const PLATFORMS = ["os", "browser", "phone"];
const UPGRADE = /^(?:up|down)grade|^bump|^обнов/;

/** The kinds that both values are of, such as "database" for MySQL and Postgres. */
export function sharedKinds({ before, after }: Slot): string[] {
  const kinds = before.filter((term) => !isNumber(term)).flatMap((term) => term.kinds);
  return kinds.filter((kind) => after.some((term) => isOfKind(term, kind)));
}

/** Whether, of two values of one kind, only the newer can hold. */
export function kindAllowsOne(slot: Slot, kinds: readonly string[]): boolean {
  const { was, is, before, after, leads, kept } = slot;
  if (mayHoldTogether(slot, kinds)) return false;
  const pure = [...before, ...after].every((term) => isNumber(term) || isOfKind(term, ...kinds));
  if (is.marked) return pure || (leads && !states(was, "have") && was.relation.arity !== "unknown");
  if (states(was, "have")) return false;
  if (!pure) return leads && (namesAttribute(was) || (kinds.includes("occupation") && states(was, "work")));
  if (kinds.some(isExclusive)) return leads || !isKnown(kept);
  return leads ? verbTakesOne(slot) : states(was, "store", "host");
}

/** Wordings in which even "now" adds a value: "now works with Vue", "is now available in German". */
function mayHoldTogether({ was, is, after, old, leads }: Slot, kinds: readonly string[]): boolean {
  const exclusive = kinds.some(isExclusive);
  const platform = kinds.some((kind) => PLATFORMS.includes(kind));
  if (describesSpeaker(was) !== describesSpeaker(is) && !kinds.includes("occupation")) return true;
  if (states(was, "work")) return platform || isLinked(old, "with");
  if (states(was, "run") && platform) return !is.marked;
  if (states(was, "be") && !leads) return !exclusive;
  if (states(was, "require")) return is.relation.arity !== "change";
  if (was.relation.arity === "unknown" && isLinked(old, "to")) return true;
  // "4 designers" and "9 engineers" are two counts, and an upgrade changes a version, not the thing.
  return (isNumber(old) && !exclusive) || (UPGRADE.test(is.verb) && after.some(isNumber));
}

function describesSpeaker(clause: Clause): boolean {
  return states(clause, "be", "become") && clause.subject.length === 0 && clause.person === "self";
}

function verbTakesOne(slot: Slot): boolean {
  const { was, is, old } = slot;
  if (states(was, "be")) return was.subject.length > 0 && !was.indefinite;
  if (was.relation.name !== is.relation.name) return false;
  if (states(was, "use")) return servesSamePurpose(slot);
  const passive = was.subject.length > 0 && was.verb.endsWith("ed") && isLinked(old, "at", "with", "to");
  return was.relation.arity === "one" || states(was, "prefer", "run") || passive;
}
