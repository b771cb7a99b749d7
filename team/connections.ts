import { existsSync } from "node:fs";
import { join } from "node:path";
import { MemoryError } from "../core/errors.ts";
import { readJson, replaceFile } from "../platform/disk.ts";

/** One user's project on this machine, attached to a team on a server. */
export interface Connection {
  user: string;
  /** The strongest alias of the project here. */
  folder: string;
  url: string;
  team: string;
  /** What the team knows the project by. With neither, the project has the whole of the team's space. */
  project?: string;
  alias?: string;
  key: string;
}

export type ConnectionView = Omit<Connection, "key">;

export function viewOfConnection({ key: _, ...connection }: Connection): ConnectionView {
  return connection;
}

/** Keys must be kept in the clear, so they are in an owner-only file, outside the database and so outside every export. */
function fileIn(home: string): string {
  return join(home, "connections.json");
}

export function readConnections(home: string): Connection[] {
  const path = fileIn(home);
  const connections = existsSync(path) ? readJson<Connection[]>(path) : [];
  if (Array.isArray(connections)) return connections;
  throw new MemoryError("storage", `Cannot read ${path}: it is damaged. Remove it, and run \`memory connect\` again.`);
}

export function writeConnections(home: string, connections: readonly Connection[]): void {
  replaceFile(fileIn(home), `${JSON.stringify(connections, null, 2)}\n`);
}

export function isFor({ user, folder }: Connection, wantedUser: string, aliases: readonly string[]): boolean {
  return user === wantedUser && aliases.includes(folder);
}
