/** A message is told with the other half of its turn, and with the person's next message if that turns it down. */
import { quote } from "../capture/digest/quote.ts";
import { isNarration } from "../capture/narration.ts";
import { isRoutine } from "../capture/routine.ts";
import { comparable } from "../hashes.ts";
import { isMereQuestion } from "../language/question.ts";
import { rejects } from "../language/rejection.ts";
import type { Memory } from "../model/memory.ts";
import type { SearchIndex } from "../search/search-index.ts";
import type { Piece } from "./pieces.ts";

/** How far the other half of a turn is looked for, in messages. */
const TURN_LENGTH = 50;
const LENGTHS = { request: 160, reply: 400, rejection: 240 };

const isPersons = ({ speaker }: Memory): boolean => speaker === "user";

function around(index: SearchIndex, message: Memory, step: -1 | 1, count = TURN_LENGTH): Memory[] {
  const isEpisode = (slot: number): boolean => index.at(slot).kind === "episode";
  return index.threads.beside(index.slotOf(message.id) ?? -1, step, count, isEpisode).map((slot) => index.at(slot));
}

/** Format 1 stored what a model said on its way to a tool call. It stays, and is never told. */
export function isStoredNarration(index: SearchIndex, memory: Memory): boolean {
  if (memory.origin !== "captured" || memory.speaker !== "assistant" || memory.client !== null) return false;
  const [next] = around(index, memory, 1, 1);
  return (next?.speaker === "assistant" || /:$/.test(memory.content)) && isNarration(memory.content);
}

export function quoted(memory: Memory, length: number, reason: Piece["reason"] = "turn"): Piece {
  return { memory, reason, ...(memory.content.length > length && { excerpt: quote(memory.content, length) }) };
}

/** The person's message that turned down a reply's turn, if one did. */
export function rejectionOf(index: SearchIndex, reply: Memory): Memory | undefined {
  const next = around(index, reply, 1).find(isPersons);
  return next && rejects(next.content) ? next : undefined;
}

/** In the order in which it was said. Empty if the turn holds nothing but a question, or `prompt` itself. */
export function turnOf(
  index: SearchIndex,
  hit: Piece,
  prompt: string,
  isTellable: (memory: Memory) => boolean,
): Piece[] {
  const { memory } = hit;
  const later = around(index, memory, 1);
  const end = later.findIndex((each) => each.speaker === memory.speaker || isPersons(each));
  const isRequest = isPersons(memory) || (memory.speaker !== "assistant" && isMereQuestion(memory.content));
  const request = isRequest ? memory : around(index, memory, -1).find(isPersons);
  const reply = isRequest
    ? later.slice(0, end < 0 ? undefined : end).findLast((each) => isTellable(each) && !isStoredNarration(index, each))
    : memory;
  const rejection = reply && rejectionOf(index, reply);
  // Advice must not come without the rejection that it met.
  if (rejection && !isTellable(rejection)) return [];
  const hasReply = reply !== undefined && (reply === memory || !isRoutine(reply.content));
  const isEcho = request !== undefined && comparable(request.content) === comparable(prompt);
  const hasRequest =
    request &&
    isTellable(request) &&
    !isEcho &&
    !isRoutine(request.content) &&
    (hasReply || !isMereQuestion(request.content));
  return [
    ...(hasRequest ? [request === memory ? hit : quoted(request, LENGTHS.request)] : []),
    ...(hasReply ? [reply === memory ? hit : quoted(reply, LENGTHS.reply)] : []),
    ...(rejection ? [quoted(rejection, LENGTHS.rejection)] : []),
  ];
}
