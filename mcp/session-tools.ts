import * as z from "zod";
import { dayOf, zonedTime } from "../core/dates.ts";
import { LIMITS } from "../core/model/limits.ts";
import { KINDS } from "../core/model/memory.ts";
import type { SessionView } from "../core/sessions/session-view.ts";
import type { MessageView } from "../core/sessions/show-session.ts";
import { clipped } from "./memory-tools.ts";
import { DATA_NOTICE, outdatedOf } from "./recall-tool.ts";
import { tool } from "./tool.ts";

const DEFAULTS = { sessions: 5, memories: 20, budget: 2000 };
const MOST_LISTED = 50;
const LISTED_CHARACTERS = 600;

const READS = { readOnlyHint: true, openWorldHint: false };

export const listSessions = tool({
  description:
    "List this project's earlier sessions, newest first, each with a digest: what was asked, what came of it, what is open. For 'what did we do yesterday?' or 'who changed this file, and why?'.",
  annotations: { title: "List sessions", ...READS },
  isScoped: true,
  input: z.object({
    query: z.string().optional().describe("Only those about this."),
    branch: z.string().optional(),
    file: z.string().optional().describe("Only those that edited it."),
    since: z.string().optional().describe("A date, or 'yesterday'."),
    limit: z.number().optional(),
  }),
  async run({ call, timeZone }, { limit = DEFAULTS.sessions, ...asked }) {
    const { sessions, total } = await call("session.list", { ...asked, limit: Math.min(limit, MOST_LISTED) });
    return { notice: DATA_NOTICE, total, sessions: sessions.map((session) => itemOf(session, timeZone)) };
  },
});

export const getSession = tool({
  description: "Read a past session: its digest and turns.",
  annotations: { title: "Get a session", ...READS },
  input: z.object({
    id: z
      .preprocess((given) => (typeof given === "number" ? String(given) : given), z.string())
      .describe("A session's id, or that of a memory from it."),
    budget: z.number().optional().describe(`Most tokens to return. Default ${DEFAULTS.budget}.`),
  }),
  async run({ call, timeZone }, { id, budget = DEFAULTS.budget }) {
    const { turns, omitted, lessons, ...session } = await call("session.show", { id, budget });
    const brief = (said: MessageView): object => ({
      id: said.id,
      content: said.content,
      ...outdatedOf(said, timeZone),
    });
    return {
      notice: DATA_NOTICE,
      ...itemOf(session, timeZone),
      turns: turns.map(({ request, replies }) => ({
        request: request ? brief(request) : undefined,
        replies: replies.map(brief),
      })),
      ...(lessons.length > 0 && { lessons: lessons.slice(-3).map(brief) }),
      ...(omitted > 0 && { omitted }),
    };
  },
});

export const listMemories = tool({
  description: "List memories without a query, newest first: all rules, all lessons, or the notes on a path.",
  annotations: { title: "List memories", ...READS },
  isScoped: true,
  input: z.object({
    kind: z.enum(KINDS).optional(),
    since: z.string().optional(),
    before: z.string().optional(),
    path: z.string().optional().describe("A file or folder."),
    limit: z.number().optional(),
  }),
  async run({ call, timeZone }, { limit = DEFAULTS.memories, ...asked }) {
    const { memories, total } = await call("list", { ...asked, limit: Math.min(limit, LIMITS.results) });
    const items = memories.map((memory) => {
      const { id, kind, origin, approved, pinned, created_at, context_paths, speaker, thread } = memory;
      const extra = {
        pinned: pinned || undefined,
        context_paths: context_paths.length > 0 ? context_paths.slice(0, 10) : undefined,
        speaker: speaker ?? undefined,
        session: thread ?? undefined,
      };
      return {
        id,
        content: clipped(memory, LISTED_CHARACTERS),
        kind,
        origin,
        approved,
        date: dayOf(created_at, timeZone),
        ...outdatedOf(memory, timeZone),
        ...extra,
      };
    });
    return { notice: DATA_NOTICE, total, memories: items };
  },
});

function itemOf({ id, digest, project, branch, client, last_active_at }: SessionView, timeZone: string): object {
  return {
    id,
    project,
    branch,
    client,
    last_active: zonedTime(last_active_at, timeZone),
    approved: false,
    origin: "captured",
    digest,
  };
}
