import { MemoryError, messageOf } from "../core/errors.ts";
import type { Erased, Eraser } from "../core/ports/ports.ts";
import type { Notices } from "../home/notices.ts";
import type { Database } from "../storage/database.ts";
import type { StoreSettings } from "../storage/store-settings.ts";

const BEYOND_REACH = "exports, backups of the home, and the clients' own transcripts";
const NOT_YET =
  "the database's files and the snapshots, which are being rewritten; `memory status` shows when that is done";

/** A store with no more memories than this is cleared in a few seconds, so a purge waits for that. */
const SMALL_STORE = 2000;

export interface ErasureParts {
  database: Database;
  storeSettings: StoreSettings;
  notices: Notices;
  /** What is quick enough to do before the reply. */
  purged(): Promise<void>;
  rewriteSnapshots(signal: AbortSignal): Promise<void>;
}

/** After a purge, rewrites in the background every file of ours that held the text. One that is cut short is resumed. */
export class Erasure implements Eraser {
  readonly #parts: ErasureParts;
  readonly #stop = new AbortController();
  /** Resolves with the places that it could not clear. */
  #running: Promise<string[]> | undefined;
  #started = false;
  #due = false;
  #purging = 0;

  constructor(parts: ErasureParts) {
    this.#parts = parts;
  }

  get busy(): boolean {
    return this.#running !== undefined;
  }

  /** Nothing is erased before this, as the store may still be being restored. */
  async start(): Promise<void> {
    this.#started = true;
    if (!(await this.#parts.storeSettings.get("erasing"))) return;
    await this.#parts.purged();
    this.#inBackground(this.#run());
  }

  async around(purge: () => Promise<void>, wait: boolean): Promise<Erased> {
    this.#purging++;
    try {
      await this.#parts.storeSettings.set("erasing", "true");
      await purge();
      if (!this.#started) return { erasing: true, not_cleared: [] };
      await this.#parts.purged();
    } finally {
      this.#purging--;
    }
    const running = this.#run();
    running.catch(() => {});
    if (!wait && !(await this.#isSmall())) {
      this.#inBackground(running);
      return { erasing: true, not_cleared: [NOT_YET, ...this.#parts.database.uncleared(), BEYOND_REACH] };
    }
    const remaining = await running.catch((error: unknown) => {
      throw new MemoryError(
        "storage",
        `Purged, but its bytes are still on disk until the next start clears them. ${messageOf(error)}`,
      );
    });
    return { erasing: false, not_cleared: [...remaining, BEYOND_REACH] };
  }

  async finished(): Promise<void> {
    while (this.#running) await this.#running.catch(() => {});
  }

  /** Leaves the rest to the next start. */
  stop(): Promise<void> {
    this.#stop.abort();
    return this.finished();
  }

  /** A purge that comes during a round gets another, since its rows may have been copied already. */
  #run(): Promise<string[]> {
    const { database, storeSettings, rewriteSnapshots } = this.#parts;
    this.#due = true;
    this.#running ??= (async () => {
      try {
        while (this.#due) {
          this.#due = false;
          await rewriteSnapshots(this.#stop.signal);
          await database.erase(this.#stop.signal);
          if (!this.#due && this.#purging === 0) await storeSettings.set("erasing", null);
        }
        return database.uncleared();
      } finally {
        this.#running = undefined;
      }
    })();
    return this.#running;
  }

  #inBackground(running: Promise<unknown>): void {
    running.catch((error: unknown) => {
      if (!this.#stop.signal.aborted) this.#parts.notices.fault("finish a purge", error);
    });
  }

  async #isSmall(): Promise<boolean> {
    const beyond = await this.#parts.database.sql.query(`select 1 from usage offset ${SMALL_STORE} limit 1`);
    return beyond.length === 0;
  }
}
