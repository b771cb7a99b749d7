import { type Alignment, essential, inSameRole, isAnchored } from "./alignment.ts";
import { type Clause, hasKey, isLinked, isNumber, isOfKind, isTemporal, states, type Term } from "./clause.ts";

/** The terms that give way, and those that take their place. */
export interface Rivals {
  readonly before: readonly Term[];
  readonly after: readonly Term[];
}

/** The place where two clauses have different words, which may be an old value and a new one. */
export interface Slot extends Rivals {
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

/** The first phrase in which the objects differ, unless it cannot be a value. */
export function slotOf(alignment: Alignment): Slot | undefined {
  const { older, newer, kept } = alignment;
  const [was, is] = [older.clause, newer.clause];
  const [before, after] = [firstPhrase(older.object), firstPhrase(newer.object)];
  const [old, fresh] = [before[0], after[0]];
  if (!old || !fresh || !inSameRole(old, fresh, alignment) || isTemporal(old) || isTemporal(fresh)) return undefined;
  // The newer clause says what it replaces, and that is something else.
  if (is.former.length > 0) return undefined;
  const leads = was.object[0]?.phrase === old.phrase;
  // A purpose, or a word beside an unchanged amount, says which case is meant.
  if ((isLinked(old, "for") && !states(was, "work")) || (!leads && kept.some(isNumber))) return undefined;
  return { was, is, before, after, old, fresh, leads, kept, anchored: isAnchored(alignment) };
}

function firstPhrase(terms: readonly Term[]): Term[] {
  const named = essential(terms);
  return named.filter(({ phrase }) => phrase === named[0]?.phrase);
}

export function isName(terms: readonly Term[]): boolean {
  return terms.findLast((term) => !isNumber(term))?.tag === "PROPN";
}

/** Whether the lexicon knows what sort of thing a value is. */
export function isKnown(terms: readonly Term[]): boolean {
  return terms.some((term) => !isNumber(term) && term.kinds.some((kind) => !kind.includes("#")));
}

/** A job has one tool, though it may well have a tool and a language. */
export function servesSamePurpose({ was, is, before, after, kept }: Slot): boolean {
  const shared = [...kept, ...was.subject.filter(({ key }) => hasKey([...is.subject, ...is.object], key))];
  return (
    shared.some((term) => isLinked(term, "for", "as")) &&
    ![...before, ...after].some((term) => isOfKind(term, "language"))
  );
}
