import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { MemoryError } from "../core/errors.ts";
import { sha256 } from "../core/hashes.ts";
import { readJson, replaceFile } from "../platform/disk.ts";

/** An `age` identity, with the name of the file in the folder that holds it under the passphrase. */
export const syncKey = z.object({ file: z.string(), identity: z.string().regex(/^AGE-SECRET-KEY-1\w+$/) });
export type SyncKey = z.output<typeof syncKey>;

const membership = z.object({
  user: z.string(),
  /** Null while sync is off. */
  folder: z.string().nullable(),
  /** New files are encrypted to the first. There are several if machines started the folder before they saw each other. */
  keys: z.array(syncKey),
  /** What other machines call this one. */
  name: z.string(),
  /** This device's folder, then those that it had before. */
  devices: z.array(z.string()),
  /** The uids and aliases of the projects that are kept out. */
  excluded: z.array(z.string()),
});

/** How one user of this home takes part in sync. */
export type Membership = z.output<typeof membership>;

/** The key must be kept in the clear, so it is in an owner-only file, outside the database and so outside every export. */
export function syncPath(home: string, user: string, ending: "json" | "ledger"): string {
  return join(home, "sync", `${sha256(user).slice(0, 16)}.${ending}`);
}

export function readMembership(home: string, user: string): Membership {
  const path = syncPath(home, user, "json");
  if (!existsSync(path)) return { user, folder: null, keys: [], name: "", devices: [], excluded: [] };
  const { data } = membership.safeParse(readJson(path));
  if (data) return data;
  throw new MemoryError(
    "storage",
    `Cannot sync: ${path} is damaged. Remove it, and run \`memory sync init\` again, with --exclude for what is kept out.`,
  );
}

export function writeMembership(home: string, given: Membership): void {
  mkdirSync(join(home, "sync"), { recursive: true, mode: 0o700 });
  replaceFile(syncPath(home, given.user, "json"), `${JSON.stringify(given, null, 2)}\n`);
}

export function syncingUsers(home: string): string[] {
  const folder = join(home, "sync");
  return (existsSync(folder) ? readdirSync(folder) : [])
    .map((name) => name.endsWith(".json") && membership.safeParse(readJson(join(folder, name))).data)
    .flatMap((found) => (found && found.folder !== null ? [found.user] : []));
}
