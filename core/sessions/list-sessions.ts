import * as z from "zod";
import { lastActive } from "../capture/digest/refresh.ts";
import { digestEarlierSessions } from "../capture/store-sessions.ts";
import { readDate } from "../dates.ts";
import { filter, passing } from "../filter.ts";
import { isCurrent, type Memory } from "../model/memory.ts";
import { label, paging, query } from "../model/schemas.ts";
import { type Context, operation } from "../operation.ts";
import { recallInput, search } from "../operations/recall.ts";
import { touches } from "../projects/path-match.ts";
import { inScope, scopeOf } from "../projects/scope.ts";
import { relativePath } from "../write/paths.ts";
import { type SessionView, viewOfSession } from "./session-view.ts";

/** How many messages are found for a query, to be grouped into sessions. */
const MESSAGES_FOUND = 60;

const input = filter.extend({
  /** By meaning and words. The best come first then, and not the newest. */
  query: query.optional(),
  branch: label.optional(),
  /** A file or folder that it edited. */
  file: z.string().optional(),
  client: label.optional(),
  all_projects: z.boolean().default(false),
  ...paging,
});

export interface Sessions {
  sessions: SessionView[];
  total: number;
  /** The branches and clients of all the sessions in scope, for narrowing by. */
  branches: string[];
  clients: string[];
}

/** The current project's sessions, the last active first. */
export const listSessions = operation({
  action: "list sessions",
  input,
  async run(context, asked): Promise<Sessions> {
    const { actor, caller, space, timeZone, now } = context;
    await digestEarlierSessions(context);
    const { lookup, catalog, index } = await space.read();
    const { since, match, kind, category, origin, state, branch, client, ...rest } = asked;
    const scope = scopeOf(catalog, asked, caller);
    const all = lookup.all("digests").filter((digest) => actor.sees(digest) && inScope(scope, digest));
    const from = since === undefined ? -Infinity : readDate(since, timeZone, "start", now);
    const file = asked.file && relativePath(asked.file, caller.project?.root);
    // These ask about what a session holds, not about its digest.
    const holds =
      (match ?? kind ?? category ?? origin) === undefined
        ? undefined
        : passing(context, catalog, { match, kind, category, origin });
    const wanted = all
      .filter(passing(context, catalog, rest))
      .filter(
        (digest) =>
          (state === undefined || state === "active" ? isCurrent(digest) : state === "all" || digest.state === state) &&
          lastActive(digest) >= from &&
          (client === undefined || digest.client === client) &&
          (!file || touches(digest, file)) &&
          (branch === undefined || index.threads.membersOf(digest).some((member) => member.branch === branch)) &&
          (!holds || index.threads.membersOf(digest).some(holds)),
      );
    const found = asked.query
      ? await matching(context, asked, asked.query, wanted)
      : wanted.sort((a, b) => lastActive(b) - lastActive(a) || b.id - a.id);
    const named = (field: "branch" | "client"): string[] =>
      [...new Set(all.flatMap((digest) => digest[field] ?? []))].sort();
    const page = found.slice(asked.offset, asked.offset + (asked.limit ?? Infinity));
    return {
      sessions: page.map((digest) => viewOfSession(digest)),
      total: found.length,
      branches: named("branch"),
      clients: named("client"),
    };
  },
});

async function matching(
  context: Context,
  { project, all_projects }: z.output<typeof input>,
  query: string,
  digests: readonly Memory[],
): Promise<Memory[]> {
  const byThread = new Map(digests.map((digest) => [digest.thread, digest]));
  const asked = recallInput.parse({ query, project, all_projects, k: MESSAGES_FOUND });
  const { hits } = await search(context, asked, ({ thread }) => byThread.has(thread));
  const relevant = hits.filter(({ dropped }, at) => dropped !== "floor" && (at < 5 || hits[at].match));
  return [...new Set(relevant.flatMap(({ memory }) => byThread.get(memory.thread) ?? []))];
}
