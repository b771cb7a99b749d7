import { MemoryError } from "../../core/errors.ts";
import type { Edge, Neighbour } from "../../core/model/edge.ts";
import { pagesOf } from "../../core/queue.ts";
import type { SqlStore } from "../sql-store.ts";
import * as cypher from "./cypher.ts";
import type { Neo4jServer, Run } from "./server.ts";

/** Memories whose links go in one transaction. A recall copies one page itself, and leaves more to the background. */
export const PAGE = 250;
/** Work of several pages that has written nothing for this long was cut short, and is begun again. */
const ABANDONED_MS = 20_000;
/** Commits that change no link are recorded in Neo4j only once they are this many. */
const LONGEST_LAG = 200;
const MOST_ATTEMPTS = 4;
const AUDIT_LIMIT_MS = 30_000;

/** A commit. A database that was restored from a backup repeats positions, but not their times. */
interface Commit {
  position: number;
  at: number | null;
}

/** `version` is new after every write. `position` is null while work of several pages is under way. */
interface State {
  version: string | null;
  position: number | null;
  at: number | null;
  age: number;
}

/** What takes the graph to a commit: the memories whose links to copy, after deleting all if `afresh`. */
interface Plan {
  ids: number[];
  afresh: boolean;
  to: Commit;
}

/** Another process wrote the graph first. */
class Overtaken extends MemoryError {
  constructor() {
    super("conflict", "Another process was updating the graph. Try again.");
  }
}

/**
 * One space's edges in Neo4j, kept level with the store. Any replica may bring it forward: each write names the version
 * that it builds on, and is dropped if another came first.
 */
export class Mirror {
  readonly #server: Neo4jServer;
  readonly #store: SqlStore;
  readonly #space: string;
  readonly #key: { space: string };
  /** The last version that this process wrote, so that it need not wait to take up its own unfinished work. */
  #written: string | undefined;

  constructor(server: Neo4jServer, store: SqlStore, epoch: string, space: string) {
    this.#server = server;
    this.#store = store;
    this.#space = space;
    this.#key = { space: `${epoch} ${space}` };
  }

  /** Undefined unless the graph is whole, and at `position` or past it. */
  async neighbours(ids: readonly number[], limit: number, position: number): Promise<Neighbour[][] | undefined> {
    const [row] = await this.#server.read<{ position: number | null; lists: Neighbour[][] }>(cypher.NEIGHBOURS, {
      ...this.#key,
      ids: ids.map(BigInt),
      limit: BigInt(Math.min(limit, 2 ** 30)),
    });
    return (row?.position ?? -1) >= position ? row.lists : undefined;
  }

  /**
   * Copies what the store has committed so far, and returns the graph's position. Undefined if other work is under way,
   * or if `quick` would need more than one page.
   */
  async catchUp(mode: "quick" | "whole" | "afresh"): Promise<number | undefined> {
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const [state] = await this.#server.read<State | undefined>(cypher.STATE, this.#key);
      if (state && this.#isBusy(state, mode === "quick")) break;
      const plan = await this.#plan(mode === "afresh" ? undefined : state);
      const from = plan.afresh ? null : (state?.position ?? null);
      if (from !== null && plan.ids.length === 0 && plan.to.position - from < LONGEST_LAG) return from;
      if (mode === "quick" && plan.ids.length > PAGE) break;
      try {
        await this.#apply(plan, state?.version ?? null);
        return plan.to.position;
      } catch (error) {
        if (!(error instanceof Overtaken)) throw error;
      }
    }
    return undefined;
  }

  /** Compares every edge with the store's. Returns how many there are, or undefined if they differ. */
  async audit(): Promise<number | undefined> {
    const ask = <Row>(text: string, more = {}): Promise<Row[]> =>
      this.#server.read<Row>(text, { ...this.#key, ...more }, AUDIT_LIMIT_MS);
    let total = 0;
    for (const ids of pagesOf(await this.#store.ids(this.#space), PAGE)) {
      const stored = await this.#store.edgesFrom(this.#space, ids);
      if (spelt(stored) !== spelt(await ask<Edge>(cypher.EDGES_FROM, { ids: ids.map(BigInt) }))) return undefined;
      total += stored.length;
    }
    const [{ edges }] = await ask<{ edges: number }>(cypher.COUNT_EDGES);
    return edges === total ? total : undefined;
  }

  #isBusy({ position, version, age }: State, quick: boolean): boolean {
    return position === null && age < ABANDONED_MS && (quick || version !== this.#written);
  }

  async #plan(state: State | undefined): Promise<Plan> {
    const [store, space] = [this.#store, this.#space];
    const timeOf = async (position: number): Promise<number | null> =>
      (await store.committedAt(space, position)) ?? null;
    const { position } = await store.head(space);
    const to = { position, at: await timeOf(position) };
    const from = state?.position ?? null;
    const isAncestor = from !== null && (from === position ? to.at : await timeOf(from)) === state?.at;
    const touched = isAncestor ? await store.touched(space, from, position) : undefined;
    return { ids: touched?.relinked ?? (await store.ids(space)), afresh: !touched, to };
  }

  async #apply({ ids, afresh, to }: Plan, base: string | null): Promise<void> {
    let version = base;
    const pages = ids.length > 0 ? [...pagesOf(ids, PAGE)] : [[]];
    while (afresh && (await this.#server.read(cypher.ANY_NODE, this.#key)).length > 0) {
      version = await this.#step(version, undefined, (run) => run(cypher.DELETE_SOME, this.#key));
    }
    for (const page of pages) {
      // Links to a memory that was removed go with it, so both ends are copied.
      const edges = await (afresh ? this.#store.edgesFrom(this.#space, page) : this.#store.edgesAt(this.#space, page));
      version = await this.#step(version, page === pages.at(-1) ? to : undefined, async (run) => {
        if (!afresh) await run(cypher.DELETE_NODES, { ...this.#key, ids: page.map(BigInt) });
        await run(cypher.ADD_EDGES, { ...this.#key, edges: edges.map(withIntegerIds) });
      });
    }
  }

  /** One transaction on top of version `base`. Without `reached`, it leaves the graph marked as unfinished. */
  #step(base: string | null, reached: Commit | undefined, work: (run: Run) => Promise<unknown>): Promise<string> {
    return this.#server.write(async (run) => {
      const [locked] = await run<Pick<State, "version">>(cypher.LOCK, this.#key);
      if (locked.version !== base) throw new Overtaken();
      await work(run);
      const version = crypto.randomUUID();
      await run(cypher.ADVANCE, { ...this.#key, position: null, at: null, ...reached, version });
      this.#written = version;
      return version;
    });
  }
}

function withIntegerIds({ source, target, kind, weight }: Edge): object {
  return { source: BigInt(source), target: BigInt(target), kind, weight };
}

function spelt(edges: readonly Edge[]): string {
  return edges
    .map(({ source, target, kind, weight }) => `${source} ${target} ${kind} ${weight}`)
    .sort()
    .join();
}
