import { MemoryError, messageOf } from "../core/errors.ts";
import type { Eraser } from "../core/parts.ts";
import { Queue } from "../core/queue.ts";
import type { Service } from "./service.ts";

const BEYOND_REACH = "exports, backups of the home, and the clients' own transcripts";

/** After a purge, rewrites every file of ours that held the text: cached indexes, snapshots and the database. */
export class Erasure implements Eraser {
  readonly #service: Service;
  readonly #queue = new Queue();

  constructor(service: Service) {
    this.#service = service;
  }

  around(purge: () => Promise<void>): Promise<string[]> {
    return this.#queue.run(async () => {
      await this.#service.storeSettings.set("erasing", "true");
      await purge();
      try {
        return [...(await this.#erase()), BEYOND_REACH];
      } catch (error) {
        throw new MemoryError(
          "storage",
          `Purged, but its bytes are still on disk until the next start clears them. ${messageOf(error)}`,
        );
      }
    });
  }

  async resume(): Promise<void> {
    const { storeSettings, notices } = this.#service;
    if (await storeSettings.get("erasing"))
      await this.#erase().catch((error) => notices.fault("finish a purge", error));
  }

  async #erase(): Promise<string[]> {
    const { cache, snapshots, database, storeSettings } = this.#service;
    cache?.clear();
    await snapshots?.rewrite();
    const remaining = await database.erase();
    await storeSettings.set("erasing", null);
    return remaining;
  }
}
