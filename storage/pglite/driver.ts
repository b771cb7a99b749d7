import type { PGlite } from "@electric-sql/pglite";
import { codeOf, MemoryError, messageOf } from "../../core/errors.ts";
import { freeBytes } from "../../platform/disk.ts";
import type { Connection, Driver } from "../sql.ts";
import { ConnectionQueue } from "./connection-queue.ts";
import { runPrepared } from "./prepared.ts";

/** Room for a new log segment and what a commit adds. PostgreSQL cannot survive running out while it writes its log. */
export const LEAST_FREE_BYTES = 20 * 2 ** 20;

const DISK_FULL = "53100";
const CORRUPTION = new Set(["XX001", "XX002", "58P01"]);

export function diskFull(path: string): MemoryError {
  return new MemoryError(
    "storage",
    `Cannot write: the disk that holds ${path} is full. Free some space and try again; nothing stored before is lost.`,
  );
}

/** Why PGlite may not be used again: it would spin. `damaged` says that the directory itself is at fault. */
export type OnBreakdown = (cause: { error: unknown; damaged: boolean }) => void;

/** PGlite has one connection, so statements and transactions take turns. */
export class PgliteDriver implements Driver {
  readonly #queue = new ConnectionQueue();
  readonly #path: string;
  readonly #onBreakdown: OnBreakdown;
  #pglite: PGlite;
  #broken: MemoryError | undefined;

  readonly #connection: Connection = {
    query: (text, parameters = []) => this.#guarded((pglite) => runPrepared(pglite, text, parameters)),
    exec: (text) => this.#guarded(async (pglite) => void (await pglite.exec(text))),
  };

  constructor(pglite: PGlite, path: string, onBreakdown: OnBreakdown) {
    this.#pglite = pglite;
    this.#path = path;
    this.#onBreakdown = onBreakdown;
  }

  query<Row>(text: string, parameters?: readonly unknown[]): Promise<Row[]> {
    return this.#queue.run(() => this.#connection.query<Row>(text, parameters));
  }

  exec(text: string): Promise<void> {
    return this.#queue.run(() => this.#connection.exec(text));
  }

  transaction<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    return this.#queue.run(async () => {
      if (freeBytes(this.#path) < LEAST_FREE_BYTES) throw diskFull(this.#path);
      await this.#connection.exec("begin");
      try {
        const result = await work(this.#connection);
        await this.#connection.exec("commit");
        return result;
      } catch (error) {
        if (!this.#broken) await this.#connection.exec("rollback");
        throw error;
      }
    });
  }

  /** Gives `work` PGlite to itself. It returns the instance to go on with, which may be another. */
  exchange(work: (pglite: PGlite) => Promise<PGlite>): Promise<void> {
    return this.#queue.run(async () => {
      this.#pglite = await this.#guarded(work);
    });
  }

  close(): Promise<void> {
    return this.#queue.run(async () => {
      if (!this.#broken) await this.#pglite.close();
      this.#broken ??= new MemoryError("unavailable", "The store is closed. Try again.");
    });
  }

  async #guarded<T>(work: (pglite: PGlite) => Promise<T>): Promise<T> {
    if (this.#broken) throw this.#broken;
    try {
      return await work(this.#pglite);
    } catch (error) {
      throw this.#explain(error);
    }
  }

  #explain(error: unknown): unknown {
    if (error instanceof MemoryError) return error;
    const isFull = codeOf(error) === DISK_FULL || freeBytes(this.#path) < LEAST_FREE_BYTES;
    const damaged = !isFull && CORRUPTION.has(codeOf(error) ?? "");
    const isOrdinary = (error as { severity?: string }).severity === "ERROR" && !damaged;
    const cause = `The database failed: ${messageOf(error)}.`;
    if (isOrdinary)
      return isFull ? diskFull(this.#path) : new MemoryError("storage", `${cause} Run \`memory doctor\`.`);
    this.#broken = isFull
      ? diskFull(this.#path)
      : new MemoryError("unavailable", `${cause} It restarts at the next command.`);
    this.#onBreakdown({ error, damaged });
    return this.#broken;
  }
}
