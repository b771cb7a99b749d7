import { giveWay } from "../../core/queue.ts";
import { FairQueue } from "../../core/turns.ts";

/** PGlite runs on this thread, and no socket is read until it pauses. It pauses after this long. */
const LONGEST_RUN_MS = 10;

/** Hands the one connection to one task at a time: users in turn, and each user's tasks in the order given. */
export class ConnectionQueue {
  readonly #waiting = new FairQueue<() => void>();
  #isTaken = false;
  /** When the first task began since the event loop last turned. */
  #runningSince: number | undefined;

  async run<T>(task: () => Promise<T>): Promise<T> {
    await new Promise<void>((start) => {
      this.#waiting.push(start);
      if (!this.#isTaken) void this.#handOn();
    });
    try {
      return await task();
    } finally {
      void this.#handOn();
    }
  }

  async #handOn(): Promise<void> {
    this.#isTaken = this.#waiting.size > 0;
    if (!this.#isTaken) return;
    if (performance.now() - (this.#runningSince ?? Infinity) > LONGEST_RUN_MS) await giveWay();
    if (this.#runningSince === undefined) {
      this.#runningSince = performance.now();
      setImmediate(() => {
        this.#runningSince = undefined;
      });
    }
    this.#waiting.shift()?.();
  }
}
