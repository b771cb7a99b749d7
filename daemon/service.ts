import { Engine } from "../core/engine.ts";
import type { VectorModel } from "../core/ports/store.ts";
import type { Notices } from "../home/notices.ts";
import { filesOf } from "../home/paths.ts";
import { localFolders } from "../home/project.ts";
import type { Settings } from "../home/settings.ts";
import type { Models } from "../models/models.ts";
import { VERSION } from "../platform/version.ts";
import type { Database } from "../storage/database.ts";
import { FileIndexCache } from "../storage/file-index-cache.ts";
import { Snapshots } from "../storage/snapshots/snapshots.ts";
import { SqlDirectory } from "../storage/sql-directory.ts";
import type { SqlStore } from "../storage/sql-store.ts";
import { StoreSettings } from "../storage/store-settings.ts";
import { SyncSchedule } from "../sync/schedule.ts";
import { createScanner } from "../wasm/scanner.ts";
import { type Graphs, openDatabase, openGraphs, openStore } from "./backends.ts";
import { BackgroundEmbedding } from "./background-embedding.ts";
import { Capture } from "./capture.ts";
import { Erasure } from "./erasure.ts";
import { Housekeeping } from "./housekeeping.ts";
import { recover } from "./recovery.ts";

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
  vectorModel: VectorModel;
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
  readonly erasure: Erasure;
  readonly embedding: BackgroundEmbedding;
  readonly sync: SyncSchedule;
  readonly #directory: SqlDirectory;
  #broken = false;

  private constructor(
    settings: Settings,
    notices: Notices,
    { database, store, graphs, models, epoch, vectorModel }: Opened,
  ) {
    const files = filesOf(settings.home);
    this.settings = settings;
    this.notices = notices;
    this.database = database;
    this.store = store;
    this.storeSettings = new StoreSettings(database.sql);
    this.graphs = graphs;
    this.models = models;
    this.cache = database.embedded
      ? new FileIndexCache(files.indexes, `${epoch} ${vectorModel.model} ${VERSION}`)
      : undefined;
    this.#directory = new SqlDirectory(database.sql);
    this.erasure = new Erasure({
      database,
      storeSettings: this.storeSettings,
      notices,
      purged: async () => {
        this.cache?.clear();
        for (const space of this.engine.loadedSpaces()) space.cacheWasCleared();
        await this.#safeguard();
      },
      rewriteSnapshots: async (signal) => this.snapshots?.rewrite(signal),
    });
    const stirred = (space: string): void => {
      this.housekeeping.changed(space);
      this.embedding.wake();
    };
    this.engine = new Engine({
      store,
      directory: this.#directory,
      vectorModel,
      embedder: models.embedder,
      reranker: models.reranker,
      clock: Date,
      folders: localFolders(),
      createScanner,
      createGraph: (space) => graphs.of(space),
      soleWriter: database.embedded,
      cache: this.cache,
      eraser: this.erasure,
      capacity: settings.loaded_memories,
      onLoad: stirred,
      onCommit: (space) => {
        this.sync.changed(space);
        stirred(space);
      },
      onFault: (action, error) => notices.fault(action, error),
    });
    this.embedding = new BackgroundEmbedding(this.engine, notices);
    this.snapshots = database.embedded ? new Snapshots(files.snapshots, this.engine, epoch) : undefined;
    this.housekeeping = new Housekeeping(this);
    this.capture = new Capture(this);
    this.sync = new SyncSchedule({ home: settings.home, engine: this.engine, notices, epoch });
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
      const vectorModel: VectorModel = JSON.parse(
        await storeSettings.ensure("stamp", JSON.stringify({ model, width })),
      );
      const epoch = await storeSettings.ensure("epoch", crypto.randomUUID());
      const store = openStore(database, vectorModel);
      const graphs = await openGraphs(settings, { store, epoch, notices });
      service = new Service(settings, notices, { database, store, graphs, models, epoch, vectorModel });
      if (database.created) await recover(settings.home, database.created, service.engine, notices);
      await service.erasure.start();
      await service.housekeeping.start();
      if (service.modelMatches) service.embedding.start();
      void service.capture.drain();
      service.sync.start();
      return service;
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  get modelMatches(): boolean {
    return this.engine.ports.vectorModel.model === this.models.embedder.model;
  }

  /** Work is going on that no client waits for. */
  get busy(): boolean {
    return this.capture.busy || this.erasure.busy || this.embedding.busy || this.sync.busy;
  }

  /** Any change that `work` makes to keys or members reaches the snapshots before it resolves. */
  async guardingKeys<T>(work: () => Promise<T>): Promise<T> {
    const { changes } = this.#directory;
    try {
      return await work();
    } finally {
      if (this.#directory.changes !== changes) await this.#safeguard();
    }
  }

  async close(): Promise<void> {
    try {
      await Promise.all([this.erasure.stop(), this.embedding.stop()]);
      await this.capture.stop();
      await this.sync.stop();
      await this.housekeeping.stop({ finish: !this.#broken });
    } finally {
      await this.graphs.close();
      await this.database.close();
      await this.models.close();
    }
  }

  /** A restore must never undo a revocation or a purge, so they reach the snapshots before their reply. */
  async #safeguard(): Promise<void> {
    await this.snapshots?.safeguard().catch((error: unknown) => this.notices.fault("write a snapshot", error));
    this.housekeeping.changed();
  }
}
