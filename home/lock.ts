import { rmSync } from "node:fs";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { MemoryError, messageOf } from "../core/errors.ts";
import { isOnNetwork, readJson, replaceFile } from "../platform/disk.ts";
import { openSqlite, type Sqlite } from "../platform/sqlite.ts";
import { VERSION } from "../platform/version.ts";
import { filesOf } from "./paths.ts";

/** A lock whose handle is collected is lost, so it is held here. Opening its file again in this process loses it too. */
const held = new Set<Sqlite>();

/** Another host's note may be stale, and the lock with a process here that is still dying, or about to write its own note. */
const SETTLING = { tries: 20, pauseMs: 50 };

/**
 * Takes the home's lock, or returns undefined if a live process has it. The system frees it when its holder ends,
 * however that happens, so it is never judged by age or by process id. Returns what to call on a clean exit.
 */
export async function lockHome(home: string): Promise<(() => void) | undefined> {
  const files = filesOf(home);
  const otherHost = (): string | undefined => {
    const host = readJson<{ host: string }>(files.holder)?.host;
    return host === hostname() ? undefined : host;
  };
  let lock = tryLock(files.lock);
  for (let tries = 0; !lock && otherHost() && tries < SETTLING.tries; tries++) {
    await sleep(SETTLING.pauseMs);
    lock = tryLock(files.lock);
  }
  const host = otherHost();
  // Locks may not cross a network mount, so there the other host's word stands until it has left cleanly.
  if (host && (!lock || isOnNetwork(home))) {
    throw new MemoryError(
      "conflict",
      `Cannot open ${home}: it is in use on the host ${host}, and a home serves one machine. Set MEMORY_HOME to a ` +
        `local folder, or run \`memory stop\` there. If that host is gone, delete ${files.holder}.`,
    );
  }
  return lock && hold(lock, files.holder);
}

function hold(lock: Sqlite, holder: string): () => void {
  held.add(lock);
  replaceFile(holder, JSON.stringify({ pid: process.pid, host: hostname(), version: VERSION }));
  return () => {
    rmSync(holder, { force: true });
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
