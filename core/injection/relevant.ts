/** What a prompt is told: an answer if there is one, and at a session's first real request the related sessions. Mostly nothing. */

import { isRoutine } from "../capture/routine.ts";
import { asksAboutThePast, isMereQuestion } from "../language/question.ts";
import { isCommit, isDigest, type Memory } from "../model/memory.ts";
import type { Context } from "../operation.ts";
import { deliver, recallInput, type Search, search } from "../operations/recall.ts";
import type { Hit } from "../recall/hit.ts";
import { pack } from "../recall/pack.ts";
import { answersTo } from "./answers.ts";
import { gistOf, hasSubstance } from "./digests.ts";
import { withoutDismissed } from "./lessons.ts";
import { fitting, type Piece, tellable } from "./pieces.ts";
import { PROMPT_RECALL } from "./prompt-recall.ts";
import { relatedSessions } from "./related.ts";
import { isOwnTalk, type Session, wasShown } from "./session.ts";
import { isStoredNarration, turnOf } from "./turns.ts";

/** In tokens, with the frame and the labels. */
const FRAMED_BUDGET = 800;
const MESSAGE_TOKENS = 110;
/** A long prompt has its request at the start or the end, and pasted text between them. */
const PROMPT_END_LENGTH = 1000;
/** How many sessions a new one is told of, the handoff included. */
const MOST_SESSIONS = 2;

export interface Prompted {
  readonly prompt: string;
  readonly id: string;
  readonly session: Session;
  readonly branch: string | null;
  readonly scripted: boolean;
}

function queryOf(prompt: string): string {
  if (prompt.length <= 2 * PROMPT_END_LENGTH) return prompt;
  return `${prompt.slice(0, PROMPT_END_LENGTH)}\n${prompt.slice(-PROMPT_END_LENGTH)}`;
}

/** "commit" asks nothing, but "how do we commit?" does. */
export function isWorthAnswering(prompt: string): boolean {
  return !isRoutine(prompt) || (isMereQuestion(prompt) && prompt.split(/\s+/).length > 3);
}

export async function relevantTo(context: Context, prompted: Prompted): Promise<Piece[]> {
  const { prompt, id, session } = prompted;
  const asked = recallInput.parse({ ...PROMPT_RECALL, query: queryOf(prompt), budget: undefined });
  // Some commit is near to any request in its project, so they answer only a question about the past.
  const takesCommits = asksAboutThePast(prompt);
  const isAllowed = (memory: Memory): boolean =>
    !memory.muted && !isDigest(memory) && !isOwnTalk(id, session, memory) && (takesCommits || !isCommit(memory));
  const found = await search(context, asked, isAllowed);
  const { index, lookup } = found.loaded;
  const lessons = withoutDismissed(lookup.all("lessons"), found.visible);
  // What was shown still takes part in the ranking, so that worse matches do not move up into its place.
  const hits = found.kept.filter(
    ({ memory }) => !isStoredNarration(index, memory) && (memory.kind !== "lesson" || lessons.includes(memory)),
  );
  const isTalk = ({ memory }: Hit): boolean =>
    (memory.thread !== null || isCommit(memory)) &&
    (memory.kind === "episode" || memory.origin === "captured") &&
    memory.kind !== "rule";
  const notes = pack(
    hits.filter((hit) => !isTalk(hit) && !wasShown(session, hit.memory)),
    PROMPT_RECALL.budget,
  ).kept;
  const talk = answersTo(asked.query, hits.filter(isTalk), index, found.visible).flatMap(
    (hit) => pack([hit], MESSAGE_TOKENS).kept,
  );
  const pieceOf = ({ memory, excerpt }: Hit & { excerpt?: string }): Piece => ({ memory, excerpt, reason: "answer" });
  const turns = talk
    .map((hit) =>
      hit.memory.kind === "episode" && !isCommit(hit.memory)
        ? turnOf(index, pieceOf(hit), prompt, found.visible)
        : [pieceOf(hit)],
    )
    .filter((turn) => !turn.some(({ memory }) => wasShown(session, memory)));
  const addsToTurns = (digest: Memory): boolean =>
    digest.context_paths.length > 0 || !talk.some(({ memory }) => memory.thread === digest.thread);
  const sessions = session.has_subject ? [] : related(context, prompted, found).filter(addsToTurns).map(gistOf);
  const pieces = fitting([...notes.map(pieceOf), ...turns, ...sessions], FRAMED_BUDGET);
  const told = [...notes, ...talk].filter((hit) => pieces.some(({ memory }) => memory === hit.memory));
  deliver(context, asked, { ...found, kept: told });
  return pieces;
}

function related(
  { actor }: Context,
  { prompt, id, session, branch, scripted }: Prompted,
  { loaded, scope, hits }: Search,
): Memory[] {
  const isTellable = tellable(actor, scope);
  const digests = loaded.lookup
    .all("digests")
    .filter((digest) => isTellable(digest) && digest.thread !== id && (scripted || !digest.scripted));
  const room = MOST_SESSIONS - digests.filter((digest) => wasShown(session, digest)).length;
  return relatedSessions(loaded.index, digests, { prompt, branch, hits })
    .filter((digest) => !wasShown(session, digest) && hasSubstance(digest))
    .slice(0, Math.max(0, room));
}
