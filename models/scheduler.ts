import { availableParallelism, totalmem } from "node:os";
import { MemoryError } from "../core/errors.ts";
import { FairQueue } from "../core/turns.ts";
import type { Backends } from "./backends.ts";
import type { InferenceThread } from "./inference-thread.ts";

/**
 * `urgent` goes before all else. `soon` and `bulk` are batches of long work, which helper threads share. Users take
 * turns at both, and one user's `soon` goes before their own `bulk`.
 */
export type Priority = "urgent" | "soon" | "bulk";

interface Job {
  run(thread: InferenceThread): Promise<void>;
  reject(error: unknown): void;
}

/** A helper takes as long to start as several batches take to run, so it needs this many waiting. */
const BATCHES_PER_HELPER = 8;
/** Each helper holds its own copy of the model, so there is at most one for each gigabyte. */
const MAX_HELPERS = Math.min(16, Math.ceil(totalmem() / 2 ** 30));
/** Long enough to outlast the pause between two batches of an import. */
const HELPER_IDLE_MS = 2000;

/**
 * Hands jobs to threads. One thread always stands ready for urgent jobs. Long work gets a helper for each core, and
 * uses the main thread only while there is no helper.
 */
export class Scheduler {
  readonly #backends: Backends;
  readonly #urgent = new FairQueue<Job>();
  readonly #batches = new FairQueue<Job>();
  #main: Promise<InferenceThread>;
  #isMainBusy = false;
  /** One promise for the life of each helper, from its start. */
  readonly #helpers = new Set<Promise<void>>();
  #readyHelpers = 0;
  #helperLimit = Math.min(availableParallelism(), MAX_HELPERS);
  readonly #sleepers = new Set<() => void>();
  #isClosed = false;

  constructor(backends: Backends) {
    this.#backends = backends;
    this.#main = backends.start();
    // A failed start is reported to whoever needs the thread.
    this.#main.catch(() => {});
  }

  /** The thread that serves urgent jobs, once it has loaded. */
  get main(): Promise<InferenceThread> {
    return this.#main;
  }

  run<T>(priority: Priority, work: (thread: InferenceThread) => Promise<T>): Promise<T> {
    if (this.#isClosed) return Promise.reject(closedError());
    return new Promise((resolve, reject) => {
      const queue = priority === "urgent" ? this.#urgent : this.#batches;
      queue.push(
        { run: async (thread) => resolve(await work(thread)), reject },
        priority === "bulk" ? "last" : "ordinary",
      );
      if (priority !== "urgent") this.#wakeHelpers();
      void this.#serveMain();
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    for (const queue of [this.#urgent, this.#batches]) {
      while (queue.size > 0) queue.shift()?.reject(closedError());
    }
    this.#wakeHelpers();
    await Promise.allSettled([...this.#helpers, this.#main.then((thread) => thread.close())]);
    await this.#backends.close();
  }

  async #serveMain(): Promise<void> {
    if (this.#isMainBusy) return;
    this.#isMainBusy = true;
    for (;;) {
      const job = this.#urgent.shift() ?? (this.#readyHelpers === 0 ? this.#batches.shift() : undefined);
      if (!job) break;
      await this.#runOnMain(job).catch(job.reject);
    }
    this.#isMainBusy = false;
  }

  /** A back end may fail long after it loaded, as when a GPU is reset. The job is then run again on the next one. */
  async #runOnMain(job: Job): Promise<void> {
    for (;;) {
      const thread = await this.#main;
      if (this.#isClosed) throw closedError();
      if (this.#readyHelpers === 0) this.#addHelpers(thread);
      try {
        return await job.run(thread);
      } catch (error) {
        if (this.#isClosed) throw closedError();
        this.#backends.stepDown(error);
        this.#main = thread.close().then(() => this.#backends.start());
      }
    }
  }

  #addHelpers({ backend }: InferenceThread): void {
    const wanted = Math.min(
      Math.floor(this.#batches.size / BATCHES_PER_HELPER),
      this.#helperLimit,
      backend === "webgpu" ? 1 : Infinity,
    );
    while (this.#helpers.size < wanted) {
      const life: Promise<void> = this.#runHelper()
        // Whatever stopped this helper would stop its successor, so the rest carry on without one.
        .catch(() => void this.#helperLimit--)
        .finally(() => {
          this.#helpers.delete(life);
          void this.#serveMain();
        });
      this.#helpers.add(life);
    }
  }

  async #runHelper(): Promise<void> {
    const thread = await this.#backends.startHelper();
    this.#readyHelpers++;
    try {
      while (!this.#isClosed) {
        const job = this.#batches.shift();
        if (job) await this.#runOnHelper(job, thread);
        else if (!(await this.#sleep())) break;
      }
    } finally {
      this.#readyHelpers--;
      void this.#serveMain();
      await thread.close();
    }
  }

  async #runOnHelper(job: Job, thread: InferenceThread): Promise<void> {
    this.#addHelpers(thread);
    try {
      await job.run(thread);
    } catch (error) {
      if (this.#isClosed) job.reject(closedError());
      else this.#batches.push(job);
      this.#wakeHelpers();
      throw error;
    }
  }

  /** Resolves to false if nothing woke the helper in time. */
  #sleep(): Promise<boolean> {
    return new Promise((resolve) => {
      const finish = (wasWoken: boolean): void => {
        clearTimeout(timer);
        this.#sleepers.delete(wake);
        resolve(wasWoken);
      };
      const wake = (): void => finish(true);
      const timer = setTimeout(finish, HELPER_IDLE_MS, false);
      this.#sleepers.add(wake);
    });
  }

  #wakeHelpers(): void {
    for (const wake of this.#sleepers) wake();
  }
}

function closedError(): MemoryError {
  return new MemoryError("unavailable", "Cannot run the model: the daemon is stopping. Try again.");
}
