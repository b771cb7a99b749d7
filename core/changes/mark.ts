/**
 * Sets `outdated_by`, whenever a text gets its vectors: as it is stored, or later in the background. Texts arrive in any
 * order, so a new one is held against the later ones as well as the earlier.
 */

import { sureChange } from "../language/change.ts";
import { isCurrent, isStatement, type Memory } from "../model/memory.ts";
import type { SearchIndex, Visible } from "../search/search-index.ts";
import { termsOf } from "../search/terms.ts";
import type { Draft } from "../space/draft.ts";
import { judge } from "./judge.ts";
import { type Neighbour, Neighbourhood } from "./neighbourhood.ts";
import { corrects, decisionIn, isPersons, resetsAny } from "./talk.ts";
import { saidAt } from "./updates.ts";

/** What the judge's score must reach where either side is talk. A long message touches on so much that it takes more. */
const MARGINS = { talk: 0.5, longTalk: 3 };
const LONG_TALK = 400;

/** A message's vector is mostly of its small talk, so more of them are found by their words. */
const TALK_BY_WORDS = 16;

export interface Marking {
  /** It is being said just now, so it is the latest word, whatever the clocks say. */
  readonly isLatest?: boolean;
  /** A person with the right to make rules says it. Nobody else outdates an approved rule. */
  readonly mayApprove?: boolean;
  readonly sees?: Visible;
}

/** Marks what a memory changes, and the memory itself if a later one changes it. Returns those others, marked or not. */
export function markChanges(draft: Draft, memory: Memory, vectors: Float32Array[], marking: Marking = {}): Memory[] {
  const { index, newestEmbedded } = draft.loaded;
  const { isLatest = false, mayApprove = false, sees = () => true } = marking;
  if (vectors.length === 0 || !takesPart(memory)) return [];
  const isOther = (other: Memory): boolean => other.id !== memory.id && takesPart(other) && sees(other);

  const changed = changedBy(
    index,
    memory,
    vectors,
    (other) => isOther(other) && (isLatest || isEarlier(other, memory)),
  );
  const isChanged = (id: number | null): boolean => changed.some((older) => older.id === id);
  const marked = changed
    .filter((older) => isLatest || !(wasSettled(older, memory) || memory.outdated_by === older.id))
    .map((older) =>
      (older.approved && !mayApprove) ||
      (hasUpdate(index, older) && !isChanged(older.outdated_by) && !isCloser(index, older, memory))
        ? older
        : point(draft, older, memory),
    );

  const isLate = !isLatest && saidAt(memory) < newestEmbedded && (isStatement(memory) || isPersons(memory));
  if (!isLate || memory.approved || hasUpdate(index, memory)) return marked;
  const update = updateOf(
    index,
    memory,
    vectors,
    (other) =>
      isOther(other) && isEarlier(memory, other) && !wasSettled(memory, other) && other.outdated_by !== memory.id,
  );
  if (update) point(draft, memory, update);
  return update ? [...marked, update] : marked;
}

/** An outdated memory that is said again is the latest word, so its update takes the mark. Returns that one. */
export function standBy(draft: Draft, memory: Memory, now: number, marking: Marking): Memory[] {
  const update = draft.loaded.index.get(memory.outdated_by ?? 0);
  if (!update || !marking.isLatest || !marking.sees?.(update) || (memory.approved && !marking.mayApprove)) return [];
  return overrule(draft, draft.edit(memory, { outdated_by: null }, now), update, marking);
}

/** Marks `other` as outdated by `memory`, whichever is the newer, or the other way round if it is a rule out of reach. */
export function overrule(draft: Draft, memory: Memory, other: Memory, { mayApprove }: Marking): Memory[] {
  if (!isCurrent(other)) return [];
  if (!other.approved || mayApprove) return [point(draft, other, memory)];
  point(draft, memory, other);
  return [other];
}

/** The memories that a text probably changes, of those that are `earlier`. */
export function changedBy(index: SearchIndex, newer: Memory, vectors: Float32Array[], earlier: Visible): Memory[] {
  const decision = isStatement(newer) ? undefined : decisionIn(index, newer);
  if (!mayUpdate(newer) || (!isStatement(newer) && !decision)) return [];
  const turn = decision?.turn ?? [];
  const subjects = decision?.settings.flatMap(({ subject }) => subject) ?? [];
  const terms = [
    ...termsOf([decision?.amendment ?? newer.content, ...turn.map(({ content }) => content)].join("\n")),
    ...subjects,
  ];
  const all = [...vectors, ...turn.flatMap(({ id }) => index.vectorsOf(id).slice(0, 1))];
  // Notes and talk are looked through apart, so that the mass of talk does not crowd the notes out.
  return [true, false].flatMap((statements) => {
    const isPeer = (other: Memory): boolean =>
      isStatement(other) === statements && reaches(newer, other) && earlier(other);
    const around = new Neighbourhood(index, terms, all, isPeer, statements ? undefined : TALK_BY_WORDS);
    return around.neighbours
      .filter((near) => changes(index, near.memory, newer, near, around))
      .map(({ memory }) => memory);
  });
}

/** The latest of the `later` memories that probably change this one. */
function updateOf(index: SearchIndex, older: Memory, vectors: Float32Array[], later: Visible): Memory | undefined {
  const around = new Neighbourhood(
    index,
    termsOf(older.content),
    vectors,
    (other) => mayUpdate(other) && reaches(other, older) && later(other),
  );
  return around.neighbours
    .toSorted((a, b) => saidAt(b.memory) - saidAt(a.memory))
    .find((near) => changes(index, older, near.memory, near, around))?.memory;
}

function changes(index: SearchIndex, older: Memory, newer: Memory, near: Neighbour, around: Neighbourhood): boolean {
  const margin = !isStatement(older) && older.content.length > LONG_TALK ? MARGINS.longTalk : MARGINS.talk;
  if (isStatement(newer)) return judge(older, newer.content, near, around) > (isStatement(older) ? 0 : margin);
  const decision = decisionIn(index, newer);
  if (!decision) return false;
  const isReset = resetsAny(decision, older);
  if (isReset || corrects(newer, decision, older)) return true;
  // Two instructions with values of their own read much alike, whatever they are for.
  if (isReset === false && !isStatement(older)) return false;
  // "I moved to Oslo" changes nothing that somebody else said of themselves.
  const isOwn = isStatement(older) || older.speaker === newer.speaker || !isPersons(older);
  const isRepeat = sureChange(older.content, newer.content) === "reinforce";
  if (decision.amendment === "" || !isOwn || isRepeat || decision.turn.includes(older)) return false;
  return judge(older, decision.amendment, near, around) > margin;
}

function takesPart(memory: Memory): boolean {
  return isCurrent(memory) && (isStatement(memory) || memory.kind === "episode");
}

/** A rule that was offered from a message only repeats it, until it is approved. */
function mayUpdate(memory: Memory): boolean {
  if (!isStatement(memory)) return isPersons(memory);
  return memory.approved || memory.kind !== "rule" || memory.origin !== "captured";
}

/** A project's memory may change a global one, which is then marked only within that project. */
function reaches(newer: Memory, older: Memory): boolean {
  return older.project === newer.project || older.project === null;
}

/** The lines of one file or one conversation come with one date, and hold together. */
function isEarlier(one: Memory, other: Memory): boolean {
  const isTyped = ({ origin }: Memory): boolean => origin === "person" || origin === "agent";
  return saidAt(one) === saidAt(other) ? isTyped(other) && one.id < other.id : saidAt(one) < saidAt(other);
}

/** Somebody took its mark off, or stood by it, when the newer one had been said. */
function wasSettled({ stamps }: Memory, newer: Memory): boolean {
  return (stamps.outdated ?? 0) >= saidAt(newer);
}

function hasUpdate(index: SearchIndex, { outdated_by }: Memory): boolean {
  const update = index.get(outdated_by ?? 0);
  return update !== undefined && (isCurrent(update) || update.superseded_by !== null);
}

/** Of two updates that do not change each other, the one that is closer in meaning stays. */
function isCloser(index: SearchIndex, older: Memory, newer: Memory): boolean {
  const [own, known, fresh] = [older.id, older.outdated_by ?? 0, newer.id].map((id) => index.slotOf(id) ?? -1);
  const vector = index.vectors.mean([own]);
  return index.vectors.cosine(fresh, vector) > index.vectors.cosine(known, vector);
}

/** Nobody chose this, so it is not stamped, and a person's word on another machine outranks it. */
function point(draft: Draft, older: Memory, update: Memory): Memory {
  return draft.put({ ...older, outdated_by: update.id });
}
