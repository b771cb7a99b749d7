import { setPriority } from "node:os";
import { Worker } from "node:worker_threads";
import { IS_COMPILED } from "./asset-files.ts";

/** Modules that run as threads, by their path from the project's root. The build makes each an entry point. */
export const WORKER_ENTRIES = ["models/worker.ts", "storage/pglite/rebuild-worker.ts"] as const;

const BACKGROUND_NICENESS = 5;

export function startWorker(entry: (typeof WORKER_ENTRIES)[number], workerData: unknown): Worker {
  const location = IS_COMPILED ? `./${entry}` : new URL(`../${entry}`, import.meta.url);
  return new Worker(location, { workerData });
}

/** Lets other threads go first. Only Linux keeps a priority for each thread; elsewhere it would slow the process. */
export function lowerThreadPriority(): void {
  if (process.platform !== "linux") return;
  try {
    setPriority(BACKGROUND_NICENESS);
  } catch {
    // The process already runs at a lower priority.
  }
}
