import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Engine } from "../../core/engine.ts";
import type { Caller } from "../../core/model/caller.ts";
import type { MemoryRecord } from "../../core/model/records.ts";
import { Service } from "../../daemon/service.ts";
import { Notices } from "../../home/notices.ts";
import { readSettings } from "../../home/settings.ts";
import { openCachedModels } from "../cached-models.ts";
import { ASKED_AT } from "../coding/coding-set.ts";
import type { Ask } from "./dataset.ts";

const BATCH = 500;

/** The product's engine and database in this process and a throwaway home, with the models' results cached on disk. */
export class EngineStore {
  readonly #home: string;
  readonly #service: Service;
  #users = 0;

  private constructor(home: string, service: Service) {
    this.#home = home;
    this.#service = service;
  }

  static async open(): Promise<EngineStore> {
    const home = mkdtempSync(join(tmpdir(), "memory-quality-"));
    const settings = await readSettings({}, { MEMORY_HOME: home, MEMORY_LOADED_MEMORIES: "1000" });
    const options = { notices: new Notices(home), onBreakdown: () => {}, models: await openCachedModels() };
    const service = await Service.open(settings, options);
    await service.housekeeping.stop({ finish: false });
    return new EngineStore(home, service);
  }

  get engine(): Engine {
    return this.#service.engine;
  }

  /** Imports the records for a new user. Asking changes nothing. */
  async load(records: readonly MemoryRecord[]): Promise<Ask> {
    const { engine } = this;
    const caller: Caller = { channel: "shell", user: `reader-${this.#users++}`, now: Date.parse(ASKED_AT) };
    for (let start = 0; start < records.length; start += BATCH) {
      const { errors } = await engine.call("import", { records: records.slice(start, start + BATCH) }, caller);
      if (errors.length > 0) throw new Error(`Cannot import a dataset: ${errors[0].message}`);
    }
    return async ({ query, asOf }, options) => {
      const { memories, partial } = await engine.call("recall", { query, as_of: asOf, peek: true, ...options }, caller);
      if (partial) throw new Error(partial.join(" "));
      return memories;
    };
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#service.database.close();
    await this.#service.models.close();
    rmSync(this.#home, { recursive: true, force: true });
  }
}
