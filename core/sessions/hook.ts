import { z } from "zod";
import { isoTime } from "../dates.ts";
import { label } from "../fields.ts";
import type { Context } from "../operation.ts";
import { codeIn } from "./approval-reply.ts";
import { HOOK_EVENTS } from "./hook-events.ts";
import { framePieces, type Piece } from "./injection.ts";
import { acceptOffer, offerRules } from "./offer.ts";
import { openingOf } from "./opening.ts";
import { relevantTo } from "./relevant.ts";
import { changeSession, isOwnTalk, readSession, wasShown } from "./session.ts";
import { INJECTION_MARK } from "./status.ts";

export const hookInput = z.object({
  event: z.enum(HOOK_EVENTS),
  session: label,
  /** As `spokenText` gave it. */
  prompt: z.string().default(""),
  /** The session's model has lost what it was given so far, to compaction or a reset. */
  emptied: z.boolean().default(false),
  /** The client can show the person a message that its model does not get. */
  can_notify: z.boolean().default(false),
  /** By the wall clock. The hook has left by then, so a later answer does not count as shown. */
  deadline: z.number(),
});
export type HookInput = z.output<typeof hookInput>;

export interface HookAnswer {
  /** For the model. */
  context?: string;
  /** For the person alone. */
  notice?: string;
}

function inject(context: Context, { event, session, deadline }: HookInput, pieces: readonly Piece[]): HookAnswer {
  if (pieces.length === 0 || context.parts.clock.now() > deadline) return {};
  // The start of a long memory does not stand in for the part that a later prompt may need.
  const whole = pieces.filter(({ excerpt }) => excerpt === undefined || event === "prompt");
  const shown = Object.fromEntries(whole.map(({ memory }) => [memory.id, memory.updated_at]));
  const marks = { [INJECTION_MARK]: { at: isoTime(context.now), event, memories: pieces.length } };
  const written = changeSession(context, session, (known) => ({ shown: { ...known.shown, ...shown } }), marks);
  context.engine.afterReply("record an injection", written);
  return { context: framePieces(pieces) };
}

async function open(context: Context, asked: HookInput): Promise<HookAnswer> {
  if (asked.emptied) await changeSession(context, asked.session, () => ({ shown: {}, compacted_at: context.now }));
  const replica = await context.space.read();
  const session = await readSession(context, asked.session);
  const { pieces, rulesLeftOut } = openingOf(
    context,
    replica,
    (memory) => wasShown(session, memory) || isOwnTalk(asked.session, session, memory),
  );
  const { context: framed } = inject(context, asked, pieces);
  const leftOut = rulesLeftOut > 0 && `${rulesLeftOut} more approved rules did not fit here; recall_memory finds them.`;
  return { context: [framed, leftOut].filter(Boolean).join("\n") || undefined };
}

async function answerPrompt(context: Context, asked: HookInput): Promise<HookAnswer> {
  const { prompt, session } = asked;
  if (prompt === "") return {};
  const code = codeIn(prompt);
  if (code !== undefined) {
    const { approved, notice } = await acceptOffer(context, session, code);
    return {
      ...inject(
        context,
        asked,
        approved.map((memory) => ({ memory })),
      ),
      notice,
    };
  }
  // Reading the space waits for the write that recorded the last injection.
  await context.space.read();
  return inject(context, asked, await relevantTo(context, prompt, session, await readSession(context, session)));
}

/** What a client's hook hands on to its model and its person. */
export async function answerHook(context: Context, asked: HookInput): Promise<HookAnswer> {
  if (asked.event === "session-start") return open(context, asked);
  if (asked.event === "prompt") return answerPrompt(context, asked);
  const canOffer = asked.event === "stop" && asked.can_notify && context.parts.clock.now() < asked.deadline;
  return canOffer ? { notice: await offerRules(context, asked.session) } : {};
}
