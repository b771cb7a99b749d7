import { lstatSync, mkdirSync, openSync, rmSync } from "node:fs";
import { join } from "node:path";
import { MemoryError } from "../core/errors.ts";

const SOCKET = "owner.sock";
/** The least that any system allows for a socket's path. */
const LONGEST_SOCKET_PATH = 100;

/** Where the daemon of a home (its real path) listens. No variable decides it, so cron and a login agree. */
export function endpointOf(home: string): string {
  if (process.platform === "win32") return `\\\\.\\pipe\\memory-${hashOf(home.toLowerCase())}`;
  const inHome = join(home, SOCKET);
  if (Buffer.byteLength(inHome) <= LONGEST_SOCKET_PATH) return inHome;
  // A descriptor of the folder is a short name for it. It stays open for the life of the process.
  if (process.platform === "linux") return `/proc/self/fd/${openSync(home, "r")}/${SOCKET}`;
  return join(privateFolder(), `${hashOf(home)}.sock`);
}

/** Removes what a dead daemon left. Only the holder of the home's lock may. */
export function clearEndpoint(endpoint: string): void {
  if (process.platform !== "win32") rmSync(endpoint, { force: true });
}

function hashOf(text: string): string {
  return process.getBuiltinModule("node:crypto").createHash("sha256").update(text).digest("hex").slice(0, 32);
}

function privateFolder(): string {
  const folder = `/tmp/memory-${process.getuid?.()}`;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const { uid, mode } = lstatSync(folder);
  if (uid === process.getuid?.() && (mode & 0o77) === 0) return folder;
  throw new MemoryError(
    "storage",
    `Cannot use ${folder}: it is not yours alone. Remove it, or choose a shorter MEMORY_HOME.`,
  );
}
