import { comparable } from "../hashes.ts";
import { isMereQuestion } from "../language/question.ts";
import type { Memory } from "../model/memory.ts";
import type { Context } from "../operation.ts";
import { deliver, recallInput, type Search, search } from "../operations/recall.ts";
import type { Hit } from "../recall/hit.ts";
import { pack } from "../recall/pack.ts";
import { fitting, type Piece } from "./pieces.ts";
import { PROMPT_RECALL } from "./prompt-recall.ts";
import { isOwnTalk, type Session, wasShown } from "./session.ts";

/** In tokens, with the frame and the labels. */
const FRAMED_BUDGET = 800;
/** A long prompt has its request at the start or the end, and pasted text between them. */
const PROMPT_END_LENGTH = 1000;
/** How far an answer is looked for after its question, in messages. */
const TURN_LENGTH = 50;

function queryOf(prompt: string): string {
  if (prompt.length <= 2 * PROMPT_END_LENGTH) return prompt;
  return `${prompt.slice(0, PROMPT_END_LENGTH)}\n${prompt.slice(-PROMPT_END_LENGTH)}`;
}

/** The reply that ended the turn which a message began. */
function answerTo(question: Memory, { loaded: { index }, visible }: Search): Memory | undefined {
  const isEpisode = (slot: number): boolean => index.at(slot).kind === "episode";
  const later = index.threads
    .beside(index.slotOf(question.id) ?? -1, 1, TURN_LENGTH, isEpisode)
    .map((slot) => index.at(slot));
  const nextTurn = later.findIndex((memory) => memory.speaker === question.speaker);
  return later
    .slice(0, nextTurn < 0 ? undefined : nextTurn)
    .findLast((memory) => memory.state === "active" && visible(memory));
}

/** That something was asked before tells a model nothing, but what was answered may. */
function informative(hit: Hit, prompt: string, found: Search): Hit[] {
  const { memory } = hit;
  if (memory.kind !== "episode") return [hit];
  if (!isMereQuestion(memory.content)) return comparable(memory.content) === comparable(prompt) ? [] : [hit];
  const answer = memory.speaker === "assistant" ? undefined : answerTo(memory, found);
  return answer ? [{ ...hit, memory: answer, passage: 0 }] : [];
}

/** What bears on a prompt and is new to its session. Mostly that is nothing. */
export async function relevantTo(context: Context, prompt: string, id: string, session: Session): Promise<Piece[]> {
  const asked = recallInput.parse({ ...PROMPT_RECALL, query: queryOf(prompt), budget: undefined });
  const found = await search(context, asked, (memory) => !isOwnTalk(id, session, memory));
  // What was shown still takes part in the ranking, so that worse matches do not move up into its place.
  const fresh = found.kept
    .flatMap((hit) => informative(hit, prompt, found))
    .filter((hit, at, all) => all.findIndex((other) => other.memory.id === hit.memory.id) === at)
    .filter((hit) => !wasShown(session, hit.memory));
  const packed = pack(fresh, PROMPT_RECALL.budget);
  deliver(context, asked, { ...found, ...packed });
  return fitting(packed.kept, FRAMED_BUDGET);
}
