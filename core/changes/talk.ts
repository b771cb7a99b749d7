/**
 * What a person's message changes. Most talk decides nothing, and is full of passing "now"s and "instead"s, so only a
 * sentence that decides or corrects is judged, and more strictly than a note.
 */

import { sentencesIn } from "../capture/digest/quote.ts";
import { isMereQuestion } from "../language/question.ts";
import { rejects } from "../language/rejection.ts";
import { AMENDING, INSTRUCTING } from "../language/signs.ts";
import { isStatement, type Memory } from "../model/memory.ts";
import { speakerName } from "../search/passages.ts";
import type { SearchIndex } from "../search/search-index.ts";
import { termsOf } from "../search/terms.ts";
import { claimOf, heldBy, shows } from "./claim.ts";
import { share } from "./features.ts";
import { resets, type Setting, settingsIn } from "./settings.ts";

/** A longer message is a plan or a pasted text, and not the person's own word on one thing. */
const LONGEST_MESSAGE = 1200;

const [INSTRUCTION, AMENDMENT] = [INSTRUCTING, AMENDING].map((words) => new RegExp(words, "iu"));

export function isPersons(memory: Memory): boolean {
  return !memory.scripted && (/^(?:user|human)$/i.test(memory.speaker ?? "") || speakerName(memory) !== null);
}

export interface Decision {
  /** The sentences that tell of a change, for the judge. */
  readonly amendment: string;
  readonly settings: readonly Setting[];
  /** The request and the reply that it turns down. They say what "No, it is db-west now" is about. */
  readonly turn: readonly Memory[];
}

/** Undefined for a message that decides and corrects nothing. */
export function decisionIn(index: SearchIndex, message: Memory): Decision | undefined {
  const { content } = message;
  if (!isPersons(message) || content.length > LONGEST_MESSAGE) return undefined;
  const told = sentencesIn(content).filter((sentence) => !isMereQuestion(sentence));
  const amends = (sentence = ""): boolean => AMENDMENT.test(sentence);
  // "Change of plan." says what in its next sentence.
  const amendment = told.filter(
    (sentence, at) => amends(sentence) || (amends(told[at - 1]) && told[at - 1].length < 40),
  );
  // A number is as often a count or a step, so it takes a word that lays it down.
  const settings = told.flatMap((sentence) =>
    settingsIn(sentence).filter(({ value }) => !/^\d/.test(value) || INSTRUCTION.test(sentence) || amends(sentence)),
  );
  const turn =
    told.length > 0 && (rejects(content) || amends(told[0])) && content.length < 300 ? turnBefore(index, message) : [];
  return amendment.length + settings.length + turn.length > 0
    ? { amendment: amendment.join(" "), settings, turn }
    : undefined;
}

function turnBefore(index: SearchIndex, message: Memory): Memory[] {
  const isEpisode = (slot: number): boolean => index.at(slot).kind === "episode";
  const before = index.threads.beside(index.slotOf(message.id) ?? -1, -1, 2, isEpisode).map((slot) => index.at(slot));
  return before.some(({ speaker }) => speaker === "assistant") || before[0]?.speaker === "user" ? before : [];
}

/** How much of a note the turn must have repeated. */
const REPEATED = 0.6;

/** The turn went by the older text, and the person answers that it no longer holds, or gives another value. */
export function corrects(message: Memory, { turn, amendment }: Decision, older: Memory): boolean {
  if (
    turn.length === 0 ||
    older.thread === message.thread ||
    (!isStatement(older) && older.content.length > LONGEST_MESSAGE)
  )
    return false;
  const said = claimOf(message.content);
  const used = claimOf(turn.map(({ content }) => content.slice(0, 600)).join(" "));
  const asked = new Set(termsOf(turn.find(isPersons)?.content ?? ""));
  return sentencesIn(older.content).some((sentence) => {
    const was = claimOf(sentence);
    const repeated = was.words.filter((word) => heldBy(used, word) === 1);
    const fresh = said.words.filter((word) => heldBy(was, word) < 1 && heldBy(used, word) < 1);
    const isValue = ({ sort, terms }: (typeof fresh)[number]): boolean => sort !== "plain" || terms.length > 1;
    const hasOtherValue = fresh.some(isValue) && repeated.some((word) => isValue(word) && !asked.has(word.term));
    const isStale = rejects(message.content) && amendment !== "" && shows(said, "ended", "switched", "since");
    const isCovered = repeated.length >= 2 && share(was.words, used) >= REPEATED;
    return isCovered && (isStale || (hasOtherValue && said.words.length <= 6));
  });
}

/** Whether the older text gives one of the message's settings another value. Undefined unless both give values. */
export function resetsAny({ settings }: Decision, older: Memory): boolean | undefined {
  const isRead = settings.length > 0 && (isStatement(older) || older.content.length <= LONGEST_MESSAGE);
  const before = isRead ? sentencesIn(older.content).flatMap(settingsIn) : [];
  if (before.length === 0) return undefined;
  return settings.some(
    (is) => before.some((was) => resets(was, is)) && !before.some(({ value }) => value === is.value),
  );
}
