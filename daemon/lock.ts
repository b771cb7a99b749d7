import { rmSync } from "node:fs";
import { hostname } from "node:os";
import { MemoryError, messageOf } from "../core/errors.ts";
import { isOnNetwork, readJson, replaceFile } from "../platform/disk.ts";
import { openSqlite, type Sqlite } from "../platform/sqlite.ts";
import { filesOf } from "./home.ts";
import { VERSION } from "./version.ts";

/** A lock whose handle is collected is lost, so it is held here. Opening its file again in this process loses it too. */
const held = new Set<Sqlite>();

/**
 * Takes the home's lock, or returns undefined if a live process has it. The system frees it when its holder ends,
 * however that happens, so it is never judged by age or by process id. Returns what to call on a clean exit.
 */
export function lockHome(home: string): (() => void) | undefined {
  const files = filesOf(home);
  const lock = tryLock(files.lock);
  const holder = readJson<{ host: string }>(files.holder);
  // Locks may not cross a network mount, so there the other host's word stands until it has left cleanly.
  if (holder && holder.host !== hostname() && (!lock || isOnNetwork(home))) {
    throw new MemoryError(
      "conflict",
      `Cannot open ${home}: it is in use on the host ${holder.host}, and a home serves one machine. Set MEMORY_HOME to a ` +
        `local folder, or run \`memory stop\` there. If that host is gone, delete ${files.holder}.`,
    );
  }
  if (!lock) return undefined;
  held.add(lock);
  replaceFile(files.holder, JSON.stringify({ pid: process.pid, host: hostname(), version: VERSION }));
  return () => {
    rmSync(files.holder, { force: true });
    held.delete(lock);
    lock.close();
  };
}

/** SQLite brings each system's own file locking. */
function tryLock(path: string): Sqlite | undefined {
  const file = openSqlite(path);
  try {
    file.exec("pragma busy_timeout = 0; pragma journal_mode = off; begin exclusive");
    return file;
  } catch (error) {
    file.close();
    if (/locked|busy/i.test(messageOf(error))) return undefined;
    throw new MemoryError(
      "storage",
      `Cannot lock ${path}: ${messageOf(error)}. Delete that file, or set MEMORY_HOME to a local folder.`,
    );
  }
}
