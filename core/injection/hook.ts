import * as z from "zod";
import { isoTime } from "../dates.ts";
import type { Memory } from "../model/memory.ts";
import { label } from "../model/schemas.ts";
import type { Context } from "../operation.ts";
import { codeIn } from "./approval-reply.ts";
import { acceptOffer, offerRules } from "./approval-request.ts";
import { HOOK_EVENTS } from "./hook-events.ts";
import { fitting, framePieces, type Piece } from "./pieces.ts";
import { relevantTo } from "./relevant.ts";
import { changeSession, isOwnTalk, readSession, type Session, wasShown } from "./session.ts";
import { type Opening, openingOf } from "./session-start.ts";
import { INJECTION_BOOKMARK } from "./status.ts";

/** At four characters a token, this stays under the 10,000 characters that Claude Code takes from a hook. */
const MOST_TOKENS = 2400;

export const hookInput = z.object({
  event: z.enum(HOOK_EVENTS),
  session: label,
  /** As `spokenText` gave it. */
  prompt: z.string().default(""),
  /** The session's model has lost what it was given so far, to compaction or a reset. */
  emptied: z.boolean().default(false),
  /** The client can show the person a message that its model does not get. */
  can_notify: z.boolean().default(false),
  /** By the wall clock. The hook has left by then, so a later answer reaches nobody. */
  deadline: z.number(),
});
export type HookInput = z.output<typeof hookInput>;

export interface HookAnswer {
  /** For the model. */
  context?: string;
  /** For the person alone. */
  notice?: string;
}

function isLate({ ports }: Context, { deadline }: HookInput): boolean {
  return ports.clock.now() > deadline;
}

/** Frames the pieces, and records after the reply that the session has them. */
function inject(
  context: Context,
  asked: HookInput,
  { pieces, rulesLeftOut }: Opening,
  change: Partial<Session> = {},
): HookAnswer {
  if (pieces.length === 0 || isLate(context, asked)) return {};
  // The start of a long memory does not stand in for the part that a later prompt may need.
  const known = pieces.filter(({ isPreview }) => !isPreview);
  const shown = Object.fromEntries(known.map(({ memory }) => [memory.id, memory.updated_at]));
  const marks = { [INJECTION_BOOKMARK]: { at: isoTime(context.now), event: asked.event, memories: pieces.length } };
  const written = changeSession(
    context,
    asked.session,
    (before) => ({ ...change, shown: { ...before.shown, ...shown } }),
    marks,
  );
  context.engine.afterReply("record an injection", written);
  const leftOut =
    rulesLeftOut > 0 ? `\n${rulesLeftOut} more approved rules did not fit here; recall_memory finds them.` : "";
  return { context: framePieces(pieces, context.timeZone) + leftOut };
}

function only(pieces: Piece[]): Opening {
  return { pieces, rulesLeftOut: 0 };
}

/** Reading the space first waits for the write that recorded the last injection. */
async function currentSession(context: Context, id: string): Promise<Session> {
  await context.space.read();
  return readSession(context, id);
}

async function openingFor(context: Context, id: string, session: Session): Promise<Opening> {
  const isKnown = (memory: Memory): boolean => wasShown(session, memory) || isOwnTalk(id, session, memory);
  return openingOf(context, await context.space.read(), isKnown);
}

async function open(context: Context, asked: HookInput): Promise<HookAnswer> {
  const { session: id, emptied } = asked;
  if (emptied) await changeSession(context, id, () => ({ shown: {}, compacted_at: context.now }));
  const opening = await openingFor(context, id, await currentSession(context, id));
  if (opening.pieces.length > 0 && isLate(context, asked)) await changeSession(context, id, () => ({ unopened: true }));
  return inject(context, asked, opening, { unopened: false });
}

async function answerPrompt(context: Context, asked: HookInput): Promise<HookAnswer> {
  const { prompt, session: id } = asked;
  if (prompt === "") return {};
  const code = codeIn(prompt);
  if (code !== undefined) {
    const { approved, notice } = await acceptOffer(context, id, code);
    return { ...inject(context, asked, only(approved.map((memory) => ({ memory })))), notice };
  }
  const relevant = await relevantTo(context, prompt, id, await currentSession(context, id));
  // Read again: a late session start may have been answered while the models were loading.
  const session = await currentSession(context, id);
  if (!session.unopened) return inject(context, asked, only(relevant));

  const opening = await openingFor(context, id, session);
  const rest = opening.pieces.filter(({ memory }) => !relevant.some((piece) => piece.memory.id === memory.id));
  return inject(context, asked, { ...opening, pieces: fitting(rest, MOST_TOKENS, relevant) }, { unopened: false });
}

/** What a client's hook hands on to its model and its person. */
export async function answerHook(context: Context, asked: HookInput): Promise<HookAnswer> {
  if (asked.event === "session-start") return open(context, asked);
  if (asked.event === "prompt") return answerPrompt(context, asked);
  const canOffer = asked.event === "stop" && asked.can_notify && !isLate(context, asked);
  return canOffer ? { notice: await offerRules(context, asked.session) } : {};
}
