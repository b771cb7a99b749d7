import type { Caller } from "../core/caller.ts";
import { KEEPER } from "../core/caller.ts";
import { Engine } from "../core/engine.ts";
import { MemoryError } from "../core/errors.ts";
import type { Stamp } from "../core/store.ts";
import type { Models } from "../models/models.ts";
import type { Database } from "../storage/database.ts";
import { FileIndexCache } from "../storage/file-index-cache.ts";
import { restoreNewest } from "../storage/snapshots/restore.ts";
import { Snapshots } from "../storage/snapshots/snapshots.ts";
import { SqlDirectory } from "../storage/sql-directory.ts";
import type { SqlStore } from "../storage/sql-store.ts";
import { StoreSettings } from "../storage/store-settings.ts";
import { createScanner } from "../wasm/scanner.ts";
import { type Graphs, openDatabase, openGraphs, openStore } from "./backends.ts";
import { Capture } from "./capture.ts";
import { Erasure } from "./erasure.ts";
import { filesOf } from "./home.ts";
import { Housekeeping } from "./housekeeping.ts";
import type { Notices } from "./notices.ts";
import { ownerOperations } from "./operations.ts";
import type { OwnerOperation } from "./owner-operation.ts";
import type { Settings } from "./settings.ts";
import { VERSION } from "./version.ts";

export interface ServiceOptions {
  notices: Notices;
  /** The database has stopped for good. Close the service; the next one recovers. */
  onBreakdown(): void;
  /** They may still be loading. The service closes them. */
  models: Models;
}

interface Opened {
  database: Database;
  store: SqlStore;
  graphs: Graphs;
  models: Models;
  epoch: string;
  stamp: Stamp;
}

/** The engine wired to its database, graph and models, with the upkeep that they need. */
export class Service {
  readonly settings: Settings;
  readonly notices: Notices;
  readonly database: Database;
  readonly store: SqlStore;
  readonly storeSettings: StoreSettings;
  readonly graphs: Graphs;
  readonly models: Models;
  readonly engine: Engine;
  readonly housekeeping: Housekeeping;
  readonly capture: Capture;
  /** Only for the embedded database. A server's backups are its operator's. */
  readonly snapshots: Snapshots | undefined;
  readonly cache: FileIndexCache | undefined;
  readonly #erasure = new Erasure(this);
  #broken = false;

  private constructor(settings: Settings, notices: Notices, { database, store, graphs, models, epoch, stamp }: Opened) {
    const files = filesOf(settings.home);
    this.settings = settings;
    this.notices = notices;
    this.database = database;
    this.store = store;
    this.storeSettings = new StoreSettings(database.sql);
    this.graphs = graphs;
    this.models = models;
    this.housekeeping = new Housekeeping(this);
    this.capture = new Capture(this);
    this.cache = database.embedded
      ? new FileIndexCache(files.indexes, `${epoch} ${stamp.model} ${VERSION}`)
      : undefined;
    this.engine = new Engine({
      store,
      directory: new SqlDirectory(database.sql),
      stamp,
      embedder: models.embedder,
      reranker: models.reranker,
      clock: Date,
      createScanner,
      createGraph: (space) => graphs.of(space),
      soleWriter: database.embedded,
      cache: this.cache,
      eraser: this.#erasure,
      capacity: settings.loaded_memories,
      onCommit: () => this.housekeeping.changed(),
      onFault: (action, error) => notices.fault(action, error),
    });
    this.snapshots = database.embedded ? new Snapshots(files.snapshots, this.engine, epoch) : undefined;
  }

  static async open(settings: Settings, { notices, onBreakdown, models }: ServiceOptions): Promise<Service> {
    let service: Service | undefined;
    const database = await openDatabase(settings, (error) => {
      notices.log(`The database stopped: ${error}`);
      if (service) service.#broken = true;
      onBreakdown();
    });
    try {
      const storeSettings = new StoreSettings(database.sql);
      const { model, width } = models.embedder;
      const stamp: Stamp = JSON.parse(await storeSettings.ensure("stamp", JSON.stringify({ model, width })));
      const epoch = await storeSettings.ensure("epoch", crypto.randomUUID());
      const store = openStore(database, stamp);
      const graphs = await openGraphs(settings, { store, epoch, notices });
      service = new Service(settings, notices, { database, store, graphs, models, epoch, stamp });
      await service.#recover();
      await service.housekeeping.start();
      void service.capture.drain();
      return service;
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  get modelMatches(): boolean {
    return this.engine.parts.stamp.model === this.models.embedder.model;
  }

  async dispatch(name: string, input: unknown, caller: Caller = KEEPER): Promise<unknown> {
    if (!Object.hasOwn(ownerOperations, name)) {
      throw new MemoryError("invalid", `There is no operation "${name}" in version ${VERSION}. Upgrade memory.`);
    }
    const declared = ownerOperations[name as keyof typeof ownerOperations] as OwnerOperation;
    return this.engine.run(declared, input, caller, { service: this });
  }

  async close(): Promise<void> {
    try {
      await this.capture.stop();
      await this.housekeeping.stop({ finish: !this.#broken });
    } finally {
      await this.graphs.close();
      await this.database.close();
      await this.models.close();
    }
  }

  /** Fills a new database from the snapshots, if there are any, and finishes a purge that was cut short. */
  async #recover(): Promise<void> {
    const { created } = this.database;
    if (!created) return this.#erasure.resume();
    const restored = await restoreNewest(filesOf(this.settings.home).snapshots, this.engine);
    if (restored || created.damage) {
      const { setAside, cause } = created.damage ?? {};
      const what = setAside
        ? `The store was damaged (${cause}) and has been set aside as ${setAside}.`
        : "The store's database was missing.";
      const since = restored?.completeUntil ?? "that snapshot";
      const then = restored
        ? `It was restored from the snapshot ${restored.from}. Changes made after ${since} may be missing.`
        : "There was no snapshot to restore, so it starts empty: all that was stored before now is missing.";
      this.notices.add(`${what} ${then}`);
    }
    await created.finish();
  }
}
