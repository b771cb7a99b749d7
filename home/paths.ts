import { accessSync, chmodSync, constants, mkdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { codeOf, MemoryError, messageOf } from "../core/errors.ts";

const CAUSES: Record<string, string> = {
  EROFS: "it is on a read-only file system",
  EACCES: "it is read-only, or somebody else's",
  EPERM: "it is read-only, or somebody else's",
  ENOTDIR: "it is not a folder",
  EEXIST: "it is not a folder",
  ENOSPC: "its disk is full",
};

/** Where the home is, or would be. */
export function homePath(env: NodeJS.ProcessEnv = process.env): string {
  const given = env.MEMORY_HOME?.replace(/^~(?=$|[\\/])/, homedir());
  return resolve(given || join(homedir(), ".memory"));
}

/** Creates the home if need be, keeps it owner-only, and returns its real path, on which all ways to it agree. */
export function prepareHome(path: string): string {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
    accessSync(path, constants.W_OK);
    const { mode } = statSync(path);
    // The superuser passes every access check, but a folder that was made read-only is meant to stay as it is.
    if ((mode & 0o200) === 0) throw Object.assign(new Error("read-only"), { code: "EACCES" });
    if (mode & 0o77) chmodSync(path, 0o700);
    return realpathSync(path);
  } catch (error) {
    const cause = CAUSES[codeOf(error) ?? ""] ?? messageOf(error);
    throw new MemoryError(
      "storage",
      `Cannot use ${path} as the home: ${cause}. Make it a writable folder, or set MEMORY_HOME to one.`,
    );
  }
}

/** What the daemon keeps in the home, besides the database. */
export function filesOf(
  home: string,
): Record<"lock" | "holder" | "log" | "notices" | "snapshots" | "indexes" | "config", string> {
  return {
    lock: join(home, "owner.lock"),
    holder: join(home, "owner.json"),
    log: join(home, "owner.log"),
    notices: join(home, "notices.json"),
    snapshots: join(home, "snapshots"),
    indexes: join(home, "indexes"),
    config: join(home, "config.toml"),
  };
}
