import { AsyncLocalStorage } from "node:async_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../../core/errors.ts";
import type { Graph } from "../../core/model/edge.ts";
import { Queue } from "../../core/queue.ts";
import type { SqlStore } from "../sql-store.ts";
import { CONSTRAINTS } from "./cypher.ts";
import { Mirror } from "./mirror.ts";
import { catchingUp, Neo4jGraph } from "./neo4j-graph.ts";
import { Neo4jServer, type Neo4jSettings } from "./server.ts";

/** Lets a burst of writes go to Neo4j as one. */
const SETTLE_MS = 100;
const RETRY_MS = 2000;
const LONGEST_CLOSE_MS = 5000;

export interface Source {
  store: SqlStore;
  epoch: string;
  /** Told why the graph fell behind, once for each cause. */
  log(line: string): void;
}

/** The graphs of a store's spaces in Neo4j. No write waits for them: they follow the change log. */
export class Neo4jGraphs {
  readonly description: string;
  readonly #server: Neo4jServer;
  readonly #source: Source;
  readonly #mirrors = new Map<string, Mirror>();
  readonly #behind = new Set<string>();
  readonly #background = new Queue();
  /** Keeps background work out of the database transaction of whoever asked for it. */
  readonly #detached = AsyncLocalStorage.snapshot();
  #prepared: Promise<void> | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #lastFault: string | undefined;
  #closed = false;

  /** Does not need the server to be up. */
  constructor(settings: Neo4jSettings, source: Source) {
    this.#server = new Neo4jServer(settings);
    this.#source = source;
    this.description = `Neo4j at ${this.#server.address}`;
  }

  of(space: string): Graph {
    return new Neo4jGraph(this.#mirrorOf(space), {
      prepare: () => this.#prepare(),
      catchUpLater: () => {
        this.#behind.add(space);
        this.#schedule(SETTLE_MS);
      },
    });
  }

  state(): Promise<string> {
    return this.#server.read("RETURN 1").then(() => this.description, messageOf);
  }

  check(): Promise<string> {
    return this.#background.run(async () => {
      await this.#prepare();
      let [links, rebuilt] = [0, 0];
      for (const space of await this.#source.store.spaces()) {
        const mirror = this.#mirrorOf(space);
        await this.#copy(space, "whole");
        let found = await mirror.audit();
        if (found === undefined) {
          await this.#copy(space, "afresh");
          found = await mirror.audit();
          rebuilt++;
        }
        links += found ?? 0;
      }
      const mended = rebuilt > 0 ? `; spaces that differed from the database and were rebuilt: ${rebuilt}` : "";
      return `${this.description}: ${links} links${mended}`;
    });
  }

  /** Copies the last writes if that is quick. What is left is copied when its space is next used. */
  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#timer);
    if (this.#lastFault === undefined) {
      const copied = this.#background.run(() => this.#catchUp());
      await Promise.race([copied, sleep(LONGEST_CLOSE_MS, undefined, { ref: false })]);
    }
    await this.#server.close();
  }

  #mirrorOf(space: string): Mirror {
    const { store, epoch } = this.#source;
    const mirror = this.#mirrors.get(space) ?? new Mirror(this.#server, store, epoch, space);
    this.#mirrors.set(space, mirror);
    return mirror;
  }

  async #copy(space: string, mode: "whole" | "afresh"): Promise<void> {
    await this.#prepare();
    if ((await this.#mirrorOf(space).catchUp(mode)) === undefined) throw catchingUp();
  }

  #prepare(): Promise<void> {
    this.#prepared ??= this.#constrain().catch((error: unknown) => {
      this.#prepared = undefined;
      throw error;
    });
    return this.#prepared;
  }

  async #constrain(): Promise<void> {
    for (const constraint of CONSTRAINTS) await this.#server.write((run) => run(constraint));
  }

  #schedule(delay: number): void {
    if (this.#closed) return;
    this.#timer ??= this.#detached(() => setTimeout(() => void this.#background.run(() => this.#catchUp()), delay));
    this.#timer.unref();
  }

  async #catchUp(): Promise<void> {
    let delay = SETTLE_MS;
    for (const space of [...this.#behind]) {
      this.#behind.delete(space);
      try {
        await this.#copy(space, "whole");
        this.#lastFault = undefined;
      } catch (error) {
        // It goes last, so that one space's trouble does not hold up the others.
        this.#behind.add(space);
        this.#fault(messageOf(error));
        delay = RETRY_MS;
        break;
      }
    }
    this.#timer = undefined;
    if (this.#behind.size > 0) this.#schedule(delay);
  }

  #fault(message: string): void {
    // The server may come back empty.
    this.#prepared = undefined;
    if (message !== this.#lastFault && !this.#closed) this.#source.log(`Could not update the graph: ${message}`);
    this.#lastFault = message;
  }
}
