import { Cron } from "croner";
import { keeperOf } from "../core/access/actor.ts";
import { UNDIGESTED_BOOKMARK } from "../core/capture/digest/refresh.ts";
import { digestEarlierSessions } from "../core/capture/store-sessions.ts";
import type { Engine } from "../core/engine.ts";
import { DAY } from "../core/forgetting/strength.ts";
import { sweep } from "../core/forgetting/sweep.ts";
import { KEEPER } from "../core/model/caller.ts";
import { Queue } from "../core/queue.ts";
import type { Notices } from "../home/notices.ts";
import type { Settings } from "../home/settings.ts";
import { readSettings } from "../home/settings.ts";
import { localTimeZone, releaseMemory } from "../platform/process.ts";
import { simulatedNow } from "../rpc/local-caller.ts";
import type { Database } from "../storage/database.ts";
import type { Snapshots } from "../storage/snapshots/snapshots.ts";
import type { SqlStore } from "../storage/sql-store.ts";
import type { StoreSettings } from "../storage/store-settings.ts";
import { sweepSessions } from "./capture-upkeep.ts";

const DAILY = "17 3 * * *";
/** Upkeep follows a change by about this long, and then nothing runs until the next change. */
const SETTLE_MS = 1000;
/** Under steady writes, snapshots wait for a lull, but no longer than this. */
const LONGEST_SNAPSHOT_WAIT_MS = 120_000;

export interface Upkept {
  readonly engine: Engine;
  readonly settings: Settings;
  readonly notices: Notices;
  readonly database: Database;
  readonly store: SqlStore;
  readonly storeSettings: StoreSettings;
  readonly snapshots: Snapshots | undefined;
}

/** The work that nobody asks for: checkpoints, snapshots, cached indexes and the daily sweep. A fault becomes a notice. */
export class Housekeeping {
  readonly #service: Upkept;
  readonly #queue = new Queue();
  #daily: Cron | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  readonly #written = new Set<string>();
  #changedAt = 0;
  #unsavedSince: number | undefined;
  /** The clock to sweep by, when a sweep is overdue. */
  #sweepDue: number | undefined;
  #running = false;

  constructor(service: Upkept) {
    this.#service = service;
  }

  /** What was missed while no daemon ran is caught up, after the request that started this one. */
  async start(): Promise<void> {
    const now = simulatedNow() ?? Date.now();
    const sweptAt = Number(await this.#service.storeSettings.ensure("swept_at", String(now)));
    if (now - sweptAt >= DAY) this.#sweepDue = now;
    this.#running = true;
    this.#unsavedSince = Date.now();
    this.#schedule();
  }

  /** `space` is the one that was loaded or written to. */
  changed(space?: string): void {
    if (space) this.#written.add(space);
    this.#changedAt = Date.now();
    this.#unsavedSince ??= this.#changedAt;
    this.#schedule();
  }

  /** With `finish`, leaves the snapshots complete. */
  async stop({ finish }: { finish: boolean }): Promise<void> {
    this.#running = false;
    clearTimeout(this.#timer);
    this.#daily?.stop();
    await this.#service.engine.settled();
    await this.#queue.run(async () => {
      if (!finish) return;
      await this.#sweepIfDue();
      await this.#save();
    });
  }

  /** Notes a sweep, reclaims what the database no longer needs, and replaces snapshots that have been damaged. */
  async swept(now: number): Promise<void> {
    await this.#service.storeSettings.set("swept_at", String(now));
    await this.#tidy();
    await this.#attempt("check the snapshots", async () => this.#service.snapshots?.mend());
  }

  #schedule(): void {
    if (!this.#running) return;
    this.#timer ??= setTimeout(() => void this.#queue.run(() => this.#tick()), SETTLE_MS);
  }

  async #tick(): Promise<void> {
    this.#timer = undefined;
    if (!this.#running) return;
    this.#daily ??= new Cron(DAILY, { unref: true }, () => {
      this.#sweepDue = Date.now();
      this.#schedule();
    });
    await this.#sweepIfDue();
    await this.#attempt("write sessions' digests", async () => {
      const { engine, store } = this.#service;
      for (const { name } of engine.loadedSpaces()) {
        // Looking must not count as use, or it would change which space makes way.
        const isDue = this.#written.delete(name) && (await store.bookmark(name, UNDIGESTED_BOOKMARK));
        if (isDue) await digestEarlierSessions(engine.contextOf(keeperOf(name), KEEPER));
      }
    });
    await this.#attempt("tidy the database", async () => {
      if (await this.#service.database.needsTidying()) await this.#tidy();
    });
    const now = Date.now();
    const isBusy = now - this.#changedAt < SETTLE_MS / 2;
    if (isBusy && now - (this.#unsavedSince ?? now) < LONGEST_SNAPSHOT_WAIT_MS) return this.#schedule();
    await this.#save();
    if (!isBusy) releaseMemory();
  }

  async #save(): Promise<void> {
    const { engine, snapshots } = this.#service;
    this.#unsavedSince = undefined;
    await this.#attempt("write a snapshot", async () => snapshots?.update());
    await this.#attempt("cache the search index", async () => {
      for (const space of engine.loadedSpaces()) await space.cacheIndex();
    });
  }

  async #sweepIfDue(): Promise<void> {
    const now = this.#sweepDue;
    if (now === undefined) return;
    this.#sweepDue = undefined;
    const { engine, store, settings, storeSettings } = this.#service;
    await this.#attempt("run the daily sweep", async () => {
      // Replicas share the schedule, and one of them is enough.
      if (!(await storeSettings.advance("sweep_begun_at", now, DAY / 24))) return;
      // From the file alone: one window's environment must not make the daemon delete for all.
      const { forgetting } = await readSettings({}, { MEMORY_HOME: settings.home });
      const caller = { ...KEEPER, now, time_zone: localTimeZone() };
      for (const space of await store.spaces()) {
        const context = engine.contextOf(keeperOf(space), caller);
        await sweep(context, forgetting, false);
        await sweepSessions(context, settings.home);
      }
      await this.swept(now);
    });
  }

  async #tidy(): Promise<void> {
    await this.#service.store.prune();
    await this.#service.database.tidy();
  }

  async #attempt(action: string, work: () => Promise<void>): Promise<void> {
    await work().catch((error: unknown) => this.#service.notices.fault(action, error));
  }
}
