import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { openPglite } from "../../storage/pglite/open.ts";
import type { Sql } from "../../storage/sql.ts";
import { type Home, until } from "./home.ts";

const works = (command: string[]) => Bun.which(command[0]) !== null && Bun.spawnSync(command).success;

/** Private network and mount namespaces, which need Linux and either root or user namespaces. */
export const CAN_UNSHARE = works(["unshare", "-rnm", "true"]);
export const CAN_TRACE = works(["strace", "-o", "/dev/null", "true"]);

/** A process shows as a zombie ("Z") while its other threads ("l") still hold its files and locks. */
export function isRunning(pid: number): boolean {
  const state = Bun.spawnSync(["ps", "-o", "stat=", "-p", String(pid)])
    .stdout.toString()
    .trim();
  return state !== "" && (!state.startsWith("Z") || state.includes("l"));
}

/** The live owners of a test's home. */
export function daemonsOf(home: Home): number[] {
  const lines = Bun.spawnSync(["ps", "-axww", "-o", "pid=,args="]).stdout.toString().split("\n");
  return lines.filter((line) => line.endsWith(` owner ${home.path}`)).map((line) => Number.parseInt(line, 10));
}

export async function killDaemon(home: Home): Promise<void> {
  for (const pid of daemonsOf(home)) {
    try {
      process.kill(pid, "SIGKILL");
    } catch {
      // It lost the lock and left by itself.
    }
    await until(() => !isRunning(pid));
  }
}

export function filesUnder(folder: string): string[] {
  if (!existsSync(folder)) return [];
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

export function bytesUnder(folder: string): number {
  return filesUnder(folder).reduce((sum, path) => sum + (statSync(path, { throwIfNoEntry: false })?.size ?? 0), 0);
}

/** The files under a folder that hold a text, gzipped or not. */
export function filesHolding(folder: string, text: string): string[] {
  return filesUnder(folder).filter((path) => {
    const bytes = readFileSync(path);
    return (path.endsWith(".gz") ? gunzipSync(bytes) : bytes).includes(text);
  });
}

/** Stops the daemon, and opens its database in this process. */
export async function withDatabase<T>(home: Home, work: (sql: Sql) => Promise<T>): Promise<T> {
  await home.run(["stop"]);
  const database = await openPglite({ home: home.path, onBreakdown() {} });
  try {
    return await work(database.sql);
  } finally {
    await database.close();
  }
}

export function git(cwd: string, ...args: string[]): void {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null" };
  const { success, stderr } = Bun.spawnSync(["git", "-c", "user.name=t", "-c", "user.email=t@example.com", ...args], {
    cwd,
    env,
  });
  if (!success) throw new Error(stderr.toString());
}

/** Noon, some days after the first of 2026. */
export function day(offset: number): string {
  return new Date(Date.UTC(2026, 0, 1 + offset, 12)).toISOString();
}
