import * as z from "zod";
import { requireKeeper } from "../core/access/actor.ts";
import { accountName } from "../core/accounts/names.ts";
import type { Identity, Membership } from "../core/accounts/users.ts";
import { MemoryError } from "../core/errors.ts";
import type { ProjectRef } from "../core/model/caller.ts";
import { label } from "../core/model/schemas.ts";
import type { Role } from "../core/ports/directory.ts";
import {
  type Connection,
  type ConnectionView,
  isFor,
  readConnections,
  viewOfConnection,
  writeConnections,
} from "./connections.ts";
import { isLoopback } from "./loopback.ts";
import { callServer } from "./remote.ts";
import { copyRules, dropRules } from "./rules.ts";
import type { TeamContext } from "./team-operation.ts";
import { teamOperation } from "./team-operation.ts";

export interface Connected extends ConnectionView {
  /** The key's user on the server, which need not be the name here. */
  member: string;
  role: Role;
}

/** Attaches the current project to a team, once the server has accepted the key. No memory is sent. */
export const connect = teamOperation({
  action: "connect",
  input: z.object({
    url: z.string(),
    key: z
      .string()
      .trim()
      .regex(/^[\w-]+$/, "must be a key from `memory user add`, which starts with ym_"),
    team: accountName.optional(),
    /** The project's name in the team, where the repository should not decide it. */
    name: label.optional(),
    insecure_http: z.boolean().default(false),
  }),
  async run(context, { key, name, ...asked }): Promise<Connected> {
    const { actor, home } = context;
    const folder = folderOf(context, "connect");
    const url = serverUrl(asked.url, asked.insecure_http);
    const identity = await callServer({ url, key }, "whoami", {});
    const { team, role } = membershipOf(identity, asked.team);
    const project = name === undefined ? knownToAll(folder) : { project: name };
    const connection: Connection = { user: actor.user, folder: folder.aliases[0], url, team, ...project, key };
    const all = readConnections(home);
    const others = all.filter((known) => !isFor(known, actor.user, folder.aliases));
    for (const replaced of all) if (!others.includes(replaced)) dropRules(home, replaced);
    writeConnections(home, [...others, connection]);
    await copyRules(home, connection);
    return { ...viewOfConnection(connection), member: identity.user_id, role };
  },
});

/** Drops the current project's connection with its key and its copy of the rules. What was shared stays with the team. */
export const disconnect = teamOperation({
  action: "disconnect",
  input: z.object({}),
  async run(context): Promise<ConnectionView> {
    const { actor, home } = context;
    const { aliases } = folderOf(context, "disconnect");
    const connections = readConnections(home);
    const gone = connections.find((known) => isFor(known, actor.user, aliases));
    if (!gone)
      throw new MemoryError("not_found", "This project is not connected. `memory connect` lists those that are.");
    writeConnections(
      home,
      connections.filter((known) => known !== gone),
    );
    dropRules(home, gone);
    return viewOfConnection(gone);
  },
});

export const listConnections = teamOperation({
  action: "list connections",
  input: z.object({}),
  async run({ actor, home }): Promise<{ connections: ConnectionView[] }> {
    requireKeeper(actor, "list connections");
    const own = readConnections(home).filter(({ user }) => user === actor.user);
    return { connections: own.map(viewOfConnection) };
  },
});

function folderOf({ actor, caller }: TeamContext, action: string): ProjectRef {
  requireKeeper(actor, action);
  if (caller.project) return caller.project;
  throw new MemoryError("refused", `Cannot ${action}: this folder is no project. Run it in the project's folder.`);
}

/** A remote or a root commit is the same in every clone. A path is nobody else's, and is never sent. */
function knownToAll({ name, aliases: [alias] }: ProjectRef): Pick<Connection, "project" | "alias"> {
  return alias.startsWith("path:") ? {} : { project: name, alias };
}

function serverUrl(given: string, insecure: boolean): string {
  const url = URL.parse(given);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || url.search) {
    throw new MemoryError("invalid", "Cannot connect: that is not a server's URL. Write it as https://HOST:PORT.");
  }
  if (url.protocol === "http:" && !isLoopback(url.hostname) && !insecure) {
    throw new MemoryError(
      "refused",
      "Cannot connect: over plain HTTP the network could read your key and memories. Use https://, or pass --insecure-http.",
    );
  }
  return url.origin + url.pathname.replace(/(\/mcp)?\/*$/, "");
}

function membershipOf({ user_id, teams }: Identity, wanted: string | undefined): Membership {
  if (!Array.isArray(teams))
    throw new MemoryError("refused", "Cannot connect: that is no memory server. Check the URL.");
  const matching = teams.filter(({ team }) => wanted === undefined || team === wanted);
  if (matching.length === 1) return matching[0];
  if (matching.length > 1) {
    const names = teams.map(({ team }) => team).join(", ");
    throw new MemoryError(
      "invalid",
      `Cannot connect: ${user_id} is in several teams (${names}). Name one with --team.`,
    );
  }
  throw new MemoryError(
    "forbidden",
    `Cannot connect: ${user_id} is not a member of ${wanted ?? "any team"}. Ask whoever runs the server for \`memory team add\`.`,
  );
}
