/** Answers a client's hook: what its model is told, and what its person is. */

import * as z from "zod";
import { quote } from "../capture/digest/quote.ts";
import { digestEarlierSessions } from "../capture/store-sessions.ts";
import { isoTime } from "../dates.ts";
import { readUnexpired } from "../forgetting/expiry.ts";
import { isDigest, type Memory } from "../model/memory.ts";
import { label } from "../model/schemas.ts";
import type { Context } from "../operation.ts";
import { withMovesFollowed } from "../projects/missing-paths.ts";
import { scopeHere } from "../projects/scope.ts";
import { codeIn } from "./approval-reply.ts";
import { acceptApproval, requestApproval } from "./approval-request.ts";
import { conclusionOn, notesOn } from "./file-notes.ts";
import { HOOK_EVENTS } from "./hook-events.ts";
import { lessonFor, withoutDismissed } from "./lessons.ts";
import { withMarks } from "./outdated.ts";
import { fitting, framePieces, type Piece, tellable } from "./pieces.ts";
import { isWorthAnswering, relevantTo } from "./relevant.ts";
import { changeSession, currentSession, isOwnTalk, type Session, wasShown } from "./session.ts";
import { isForStart, type Start, startOf } from "./session-start.ts";
import { INJECTION_BOOKMARK } from "./status.ts";

/** At four characters a token, this stays under the 10,000 characters that the strictest client takes from a hook. */
const MOST_TOKENS = 2400;
const TOOL_TOKENS = 800;
/** Notes on a file were written for that moment. An old turn's last words were not, so a session gets one of them. */
const MOST_CONCLUSIONS = 1;
const MOST_TOLD = 500;

export const hookInput = z.object({
  event: z.enum(HOOK_EVENTS),
  session: label,
  client: label.optional(),
  /** The subagent that the hook ran in, or that is starting. It has a context of its own. */
  subagent: label.optional(),
  scripted: z.boolean().default(false),
  /** Its client does not tell a script's run from a person's. */
  may_be_scripted: z.boolean().default(false),
  /** Its client compacts unseen, so the approved rules are told again after this many prompts. */
  remind_every: z.int().min(1).optional(),
  /** Its model hears only tool hooks, so the first of them brings the session's start. */
  starts: z.boolean().default(false),
  branch: label.nullable().default(null),
  /** As `spokenText` gave it. */
  prompt: z.string().default(""),
  /** The files that were read or edited, relative to the project's root. */
  files: z.array(z.string()).default([]),
  /** A command that failed, as `distil` gave it. */
  failure: z
    .object({
      command: z.string(),
      error: z.object({ sort: z.enum(["missing", "usage", "setup", "other", "code"]), line: z.string() }).optional(),
    })
    .optional(),
  /** The session's model has lost what it was given so far, to compaction or a reset. */
  emptied: z.boolean().default(false),
  /** The client can show the person a message that its model does not get. */
  can_notify: z.boolean().default(false),
  has_file_hooks: z.boolean().default(false),
  /** False when the hook only captures. */
  inject: z.boolean().default(true),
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

/** With the approved rules that hold here and are not in the store: a connected team's. */
type Asked = HookInput & { readonly teamRules: readonly Memory[] };

export async function answerHook(context: Context, asked: Asked): Promise<HookAnswer> {
  if (!asked.inject) return {};
  await readUnexpired(context);
  switch (asked.event) {
    case "session-start":
    case "subagent-start":
      return answerStart(context, asked);
    case "prompt":
      return answerPrompt(context, asked);
    case "tool":
    case "tool-failure":
      return answerTool(context, asked);
    case "pre-compact":
      if (asked.emptied) await forgetShown(context, listenerOf(asked));
      return {};
    default:
      return asked.event === "stop" && asked.can_notify && !isLate(context, asked)
        ? { notice: await requestApproval(context, asked.session, asked.scripted) }
        : {};
  }
}

function isLate({ ports }: Context, { deadline }: HookInput): boolean {
  return ports.clock.now() > deadline;
}

/** Whose context an answer goes into. */
function listenerOf({ session, subagent }: HookInput): string {
  return subagent ? `${session}/${subagent}` : session;
}

function only(pieces: Piece[]): Start {
  return { pieces, rulesLeftOut: 0 };
}

/** Frames the pieces, and records after the reply that the session has them. */
async function inject(
  context: Context,
  asked: HookInput,
  { pieces: chosen, rulesLeftOut }: Start,
  change: Partial<Session> = {},
): Promise<HookAnswer> {
  const { engine, now, timeZone } = context;
  const { event } = asked;
  const pieces = chosen.length > 0 ? await withMarks(context, listenerOf(asked), chosen, MOST_TOKENS) : chosen;
  if (isLate(context, asked) || (pieces.length === 0 && !change.has_subject && !change.prompts)) return {};
  // The start of a long memory does not stand in for the part that a later prompt may need.
  const known = pieces.filter(({ isPreview, reason }) => !isPreview || reason === "file" || reason === "error");
  const shown = Object.fromEntries(known.map(({ memory }) => [memory.id, memory.updated_at]));
  const told = pieces.map(({ memory, reason }) => ({ id: memory.id, at: now, event, reason }));
  const written = changeSession(
    context,
    listenerOf(asked),
    (before) => ({
      ...change,
      shown: { ...before.shown, ...shown },
      told: [...before.told, ...told].slice(-MOST_TOLD),
    }),
    pieces.length > 0 ? { [INJECTION_BOOKMARK]: { at: isoTime(now), event, memories: pieces.length } } : {},
  );
  engine.afterReply("record an injection", written);
  if (pieces.length === 0) return {};
  if (rulesLeftOut === 0) return { context: framePieces(pieces, timeZone) };
  const notice = `memory: ${rulesLeftOut} approved rules did not fit into this session's start, and the model has not read them. Pin those that matter most, and shorten or forget others: \`memory list --kind rule\`.`;
  return {
    context: `${framePieces(pieces, timeZone)}\n${rulesLeftOut} more approved rules did not fit here; list_memories has them.`,
    notice: asked.can_notify && !asked.subagent ? notice : undefined,
  };
}

function startFor(context: Context, asked: Asked, session: Session): Promise<Start> {
  const { client, branch, scripted, has_file_hooks: hasFileHooks } = asked;
  const isSubagent = asked.event === "subagent-start";
  const isKnown = (memory: Memory): boolean =>
    wasShown(session, memory) || (!isSubagent && isOwnTalk(asked.session, session, memory));
  return startOf(context, {
    mayBeScripted: asked.may_be_scripted,
    client,
    branch,
    scripted,
    hasFileHooks,
    isSubagent,
    isKnown,
    teamRules: asked.teamRules,
  });
}

async function answerStart(context: Context, asked: Asked): Promise<HookAnswer> {
  const id = listenerOf(asked);
  await digestEarlierSessions(context);
  if (asked.emptied) await changeSession(context, id, () => ({ shown: {}, compacted_at: context.now }));
  const start = await startFor(context, asked, await currentSession(context, id));
  if (start.pieces.length > 0 && isLate(context, asked)) await changeSession(context, id, () => ({ unopened: true }));
  return inject(context, asked, start, { unopened: false });
}

async function answerPrompt(context: Context, asked: Asked): Promise<HookAnswer> {
  const { prompt, session: id, branch, scripted } = asked;
  if (prompt === "") return {};
  const code = codeIn(prompt);
  if (code !== undefined) {
    const { approved, notice } = await acceptApproval(context, id, code);
    return { ...(await inject(context, asked, only(approved.map((memory) => ({ memory, reason: "rule" }))))), notice };
  }
  if (asked.emptied) await forgetShown(context, id);
  const before = await currentSession(context, id);
  const isReal = isWorthAnswering(prompt);
  const relevant = isReal ? await relevantTo(context, { prompt, id, session: before, branch, scripted }) : [];
  const prompts = asked.remind_every && before.prompts + 1;
  const change = { ...(isReal && !before.has_subject && { has_subject: true }), ...(prompts && { prompts }) };
  // Read again: a late session start may have been answered while the models were loading.
  const session = isReal ? await currentSession(context, id) : before;
  if (!session.unopened) {
    const isDue = prompts && prompts % (asked.remind_every ?? 1) === 0;
    const rules = isDue ? await standingRules(context, asked, session) : newTeamRules(asked, session);
    return inject(context, asked, only(fitting(rules, MOST_TOKENS, relevant)), change);
  }
  const start = await startFor(context, asked, session);
  return inject(
    context,
    asked,
    { ...start, pieces: fitting(start.pieces, MOST_TOKENS, relevant) },
    { ...change, unopened: false },
  );
}

/** Its next prompt gets the start again. */
function forgetShown(context: Context, id: string): Promise<void> {
  return changeSession(context, id, () => ({ shown: {}, compacted_at: context.now, unopened: true }));
}

async function standingRules(context: Context, asked: Asked, session: Session): Promise<Piece[]> {
  return (await startFor(context, asked, { ...session, shown: {} })).pieces.filter(({ memory }) => memory.approved);
}

async function answerTool(context: Context, asked: Asked): Promise<HookAnswer> {
  const pieces = await onToolCall(context, asked);
  const session = asked.starts ? await currentSession(context, listenerOf(asked)) : undefined;
  if (session?.prompts !== 0) return inject(context, asked, only(pieces));
  const start = await startFor(context, asked, session);
  return inject(context, asked, { ...start, pieces: fitting(start.pieces, MOST_TOKENS, pieces) }, { prompts: 1 });
}

/** Those that reached this machine after the session was last told anything. */
function newTeamRules({ teamRules, has_file_hooks }: Asked, session: Session): Piece[] {
  return teamRules
    .filter(
      (rule) => rule.updated_at >= session.seen_at && !wasShown(session, rule) && isForStart(rule, has_file_hooks),
    )
    .map((memory) => ({ memory, reason: "rule" }));
}

/** It embeds nothing, and reads nothing from the database unless there is something to say. */
async function onToolCall(context: Context, asked: Asked): Promise<Piece[]> {
  const { actor, caller, space } = context;
  const { files, failure } = asked;
  const loaded = await space.read();
  const isTellable = tellable(actor, scopeHere(loaded.catalog, caller));
  const candidates = files.length > 0 ? loaded.lookup.all("withPaths").filter(isTellable) : [];
  const notes = notesOn(files, [...(await withMovesFollowed(context, loaded.catalog, candidates)), ...asked.teamRules]);
  const conclusions = files.flatMap((file) => conclusionOn(loaded, file, candidates) ?? []);
  const lessons = failure ? lessonFor(withoutDismissed(loaded.lookup.all("lessons"), isTellable), failure) : [];
  if (notes.length + conclusions.length + lessons.length === 0) return [];

  const session = await currentSession(context, listenerOf(asked));
  const given = session.told.filter(
    ({ reason, id }) => reason === "file" && loaded.index.get(id)?.kind === "episode",
  ).length;
  const isInDigest = (memory: Memory): boolean =>
    loaded.index.threads
      .membersOf(memory)
      .some(
        (digest) =>
          isDigest(digest) &&
          wasShown(session, digest) &&
          digest.content.includes(quote(memory.content, 60).slice(0, 40)),
      );
  const news = conclusions.filter(
    ({ memory }) => memory.thread !== asked.session && (asked.scripted || !memory.scripted) && !isInDigest(memory),
  );
  // A lesson that the session started with is told once more, as it has just been overlooked.
  const isRepeat = ({ memory }: Piece): boolean =>
    session.told.some(({ id, reason, at }) => id === memory.id && reason === "error" && at >= session.compacted_at);
  const unseen = [...notes, ...news.slice(0, Math.max(0, MOST_CONCLUSIONS - given))].filter(
    ({ memory }) => !wasShown(session, memory),
  );
  return fitting([...lessons.filter((lesson) => !isRepeat(lesson)), ...unseen], TOOL_TOKENS);
}
