/** A copy of each connected team's approved rules, so that hooks tell them and never wait for the network. */
import { mkdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as z from "zod";
import { codeOf } from "../core/errors.ts";
import { sha256 } from "../core/hashes.ts";
import { tellable } from "../core/injection/pieces.ts";
import { hasExpired, INITIAL, type Memory } from "../core/model/memory.ts";
import { content, id, label, paths, time, unit } from "../core/model/schemas.ts";
import { scopeHere } from "../core/projects/scope.ts";
import { readJson, replaceFile } from "../platform/disk.ts";
import { type Connection, readConnections } from "./connections.ts";
import { idHere } from "./ids.ts";
import { findTeam } from "./reach.ts";
import { callServer } from "./remote.ts";
import type { TeamContext } from "./team-operation.ts";

/** No more fit into a session's start. */
const MOST_RULES = 200;
const FRESH_MS = 300_000;
const DEADLINE_MS = 5000;

const listed = z.object({
  memories: z.array(
    z.object({
      id,
      uid: label,
      content,
      approved: z.literal(true),
      importance: unit,
      pinned: z.boolean(),
      context_paths: paths,
      user_id: label,
      agent_id: label,
      created_at: time,
      muted: z.boolean().default(false),
      expires_at: time.nullable().default(null),
      outdated_by: id.transform(idHere).nullable().default(null),
      outdated_since: z.iso.datetime().optional(),
    }),
  ),
});

/** When each copy was last asked for, by its path. */
const askedAt = new Map<string, number>();

/** The copy as it is. If it is old, or a session is starting, a new one is fetched for the hooks that follow. */
export async function teamRulesFor(context: TeamContext, isStart: boolean): Promise<Memory[]> {
  // Damaged connections are reported by whatever needs them, and must not silence the hooks.
  const team = await findTeam(context).catch(() => undefined);
  if (!team) return [];
  const path = pathOf(context.home, team);
  if (isStart || Date.now() - (askedAt.get(path) ?? 0) > FRESH_MS) void copyRules(context.home, team);
  const { lookup, catalog } = await context.space.read();
  const isTellable = tellable(context.actor, scopeHere(catalog, context.caller));
  // Whoever shared a rule still has it.
  const isOwn = ({ content }: Memory): boolean => !!lookup.byText(content, (own) => own.approved && isTellable(own));
  return readCopy(path).filter((rule) => !rule.muted && !hasExpired(rule, context.now) && !isOwn(rule));
}

/** It never fails. A server that is away leaves the copy as it was, and one that turns the key down ends it. */
export async function copyRules(home: string, connection: Connection): Promise<void> {
  const { url, key, team, project, alias } = connection;
  const [path, asked] = [pathOf(home, connection), Date.now()];
  askedAt.set(path, asked);
  try {
    const request = { url, key, team, project, alias, deadlineMs: DEADLINE_MS };
    const { memories } = listed.parse(await callServer(request, "list", { approved: true, limit: MOST_RULES }));
    const isConnected = readConnections(home).some((known) => known.key === key && pathOf(home, known) === path);
    if (askedAt.get(path) !== asked || !isConnected) return;
    const before = readCopy(path);
    const rules = memories.map((rule): Memory => {
      const known = before.find(({ uid, content }) => uid === rule.uid && content === rule.content);
      // When this machine first had the text, by which a session knows that it is news.
      const updated_at = known?.updated_at ?? Date.now();
      const here = { id: idHere(rule.id), space: `team:${team}`, updated_at, last_accessed_at: updated_at };
      return { ...INITIAL, ...rule, ...here, kind: "rule" };
    });
    if (JSON.stringify(rules) === JSON.stringify(before)) return;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    replaceFile(path, JSON.stringify(rules));
  } catch (error) {
    if (codeOf(error) === "unauthorized" || codeOf(error) === "forbidden") dropRules(home, connection);
  }
}

export function dropRules(home: string, connection: Connection): void {
  rmSync(pathOf(home, connection), { force: true });
}

function pathOf(home: string, { user, folder, url, team, project }: Connection): string {
  return join(home, "team-rules", `${sha256(JSON.stringify([user, folder, url, team, project])).slice(0, 16)}.json`);
}

function readCopy(path: string): Memory[] {
  const rules = readJson<Memory[]>(path);
  return Array.isArray(rules) ? rules : [];
}
