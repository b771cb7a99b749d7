import { setTimeout as sleep } from "node:timers/promises";
import { MemoryError } from "../../core/errors.ts";
import type { Graph, Neighbour } from "../../core/model/edge.ts";
import type { Mirror } from "./mirror.ts";

/** How long recalls wait for the background to copy a large change. After that they go on without the graph at once. */
const PATIENCE_MS = 3000;
const POLL_MS = 100;

export interface Upkeep {
  /** Resolves once the server has our constraints. */
  prepare(): Promise<void>;
  /** Has the space brought up to date in the background, as soon as that can be done. */
  catchUpLater(): void;
}

/** A space's graph, walked in Neo4j. It never answers from a graph that is behind what this process has seen. */
export class Neo4jGraph implements Graph {
  readonly #mirror: Mirror;
  readonly #upkeep: Upkeep;
  #changes = 0;
  /** A position at which Neo4j was found to hold that many of the changes. */
  #level: { changes: number; position: number } | undefined;
  #patientUntil: number | undefined;

  constructor(mirror: Mirror, upkeep: Upkeep) {
    this.#mirror = mirror;
    this.#upkeep = upkeep;
  }

  async neighbours(ids: readonly number[], limit: number): Promise<Map<number, Neighbour[]>> {
    if (ids.length === 0) return new Map();
    try {
      const level = this.#level?.changes === this.#changes ? this.#level : undefined;
      const lists =
        (level && (await this.#mirror.neighbours(ids, limit, level.position))) ??
        (await this.#mirror.neighbours(ids, limit, await this.#catchUp()));
      if (!lists) throw catchingUp();
      return new Map(ids.map((id, at) => [id, lists[at]]));
    } catch (error) {
      this.#upkeep.catchUpLater();
      throw error;
    }
  }

  /** The edges are read from the store, which also has those that Neo4j missed. */
  relinked(): void {
    this.#changes++;
    this.#upkeep.catchUpLater();
  }

  /** Never waits long for the background: the caller may hold the very connection that the background needs. */
  async #catchUp(): Promise<number> {
    const changes = this.#changes;
    await this.#upkeep.prepare();
    for (;;) {
      const position = await this.#mirror.catchUp("quick");
      if (position !== undefined) {
        this.#level = { changes, position };
        this.#patientUntil = undefined;
        return position;
      }
      this.#patientUntil ??= Date.now() + PATIENCE_MS;
      if (Date.now() > this.#patientUntil) throw catchingUp();
      this.#upkeep.catchUpLater();
      await sleep(POLL_MS);
    }
  }
}

export function catchingUp(): MemoryError {
  return new MemoryError("unavailable", "Neo4j is still catching up with the database. Try again shortly.");
}
