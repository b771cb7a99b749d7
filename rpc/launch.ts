import { spawn } from "node:child_process";
import { parse } from "node:path";
import { MemoryError, messageOf } from "../core/errors.ts";
import { asEnvironment, type Settings } from "../home/settings.ts";
import { readJson } from "../platform/disk.ts";
import { selfCommand } from "../platform/process.ts";

/** What a daemon needs of its starter's environment. The rest would outlive the window that it belongs to. */
const INHERITED =
  /^(PATH|HOME|USERPROFILE|SYSTEMROOT|TEMP|TMP|TMPDIR|TZ|LD_LIBRARY_PATH|DENO_DIR|NODE_EXTRA_CA_CERTS|SSL_CERT_\w+|VK_\w+|PG\w+|MEMORY_NOW)$/i;

/** Where a daemon that cannot even listen leaves the reason, for the client that started it. */
export function failureFile(home: string): string {
  return `${home}/owner.failed.json`;
}

/** Starts a daemon that outlives this process. Resolves when it exits: "left" at once if another holds the lock. */
export function launchDaemon(home: string, settings: Settings): Promise<"left" | "died"> {
  const { database_url, neo4j_uri, neo4j_user, neo4j_password, model_dir, backend, idle_seconds, loaded_memories } =
    settings;
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
    ...asEnvironment({
      database_url,
      neo4j_uri,
      neo4j_user,
      neo4j_password,
      model_dir,
      backend,
      idle_seconds,
      loaded_memories,
    }),
    ORT_DISABLE_TELEMETRY: "1",
    // Bun would collect garbage by the clock, even at rest. The daemon collects after its work instead.
    BUN_GC_TIMER_DISABLE: "1",
  };
  const [program, ...args] = selfCommand();
  const daemon = spawn(program, [...args, "owner", home], {
    cwd: parse(home).root,
    env,
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  });
  daemon.unref();
  return new Promise((resolve, reject) => {
    daemon.once("error", (error) =>
      reject(
        new MemoryError(
          "unavailable",
          `Cannot start ${program}: ${messageOf(error)}. Check that the file is still there.`,
        ),
      ),
    );
    daemon.once("exit", (status) => {
      const failure = status === 1 ? readJson<Pick<MemoryError, "code" | "message">>(failureFile(home)) : undefined;
      if (failure) reject(new MemoryError(failure.code, failure.message));
      else resolve(status === 0 ? "left" : "died");
    });
  });
}
