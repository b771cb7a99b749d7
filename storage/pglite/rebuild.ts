/**
 * Copies every live row into a new database, so that nothing which was deleted comes along, while the old one is in use.
 *
 * Rows go over in small pages, between other clients' statements. What those clients change meanwhile is found in the
 * change log and copied again. Only the last such round, and the swap of the directories, hold the connection.
 */

import { once } from "node:events";
import type { Worker } from "node:worker_threads";
import { MemoryError, messageOf } from "../../core/errors.ts";
import { giveWay, pagesOf } from "../../core/queue.ts";
import { startWorker } from "../../platform/worker.ts";
import { MIGRATIONS_TABLE } from "../migrate.ts";
import { intArray, Sql } from "../sql.ts";
import { SqlStore } from "../sql-store.ts";
import type { DataDirectory } from "./data-directory.ts";
import { PgliteDriver } from "./driver.ts";
import type { Order } from "./rebuild-worker.ts";

/** The large tables, with the column that holds a memory's id. All others are copied whole at the end. */
const BY_MEMORY = { memories: "id", usage: "id", vectors: "id", history: "id", edges: "source" };
const PAGED = [...Object.keys(BY_MEMORY), "changes"];
/** Large values are stored outside a table's own pages, so their size is asked for. */
const LARGE_VALUE: Record<string, string> = { memories: "content", history: "content", changes: "touched" };
/** One step reads this many of a table's 8 kB pages, and no more than this much text from outside them. */
const STEP = { pages: 32, bytes: 1_000_000 };
const CHECKPOINT_AFTER_BYTES = 32_000_000;

export async function rebuild(
  driver: PgliteDriver,
  directory: DataDirectory,
  migrations: readonly string[],
  signal: AbortSignal,
): Promise<void> {
  const copy = new Copy(directory.beginNext(), signal);
  try {
    await copy.order({ sql: `${migrations.join(";\n")}; ${MIGRATIONS_TABLE}` });
    await copy.largeTables(driver);
    await copy.catchUp(driver);
    await copy.order({ sync: true });
    await driver.exchange(async (current) => {
      const alone = new PgliteDriver(current, directory.home, () => {});
      await copy.finish(alone).catch((error: unknown) => {
        // The old database is as it was, which the driver must not doubt.
        throw new MemoryError("storage", messageOf(error));
      });
      return directory.swap(current);
    });
  } finally {
    await copy.end();
    await directory.removeSpares();
  }
}

class Copy {
  readonly #worker: Worker;
  readonly #signal: AbortSignal;
  /** How far in each space's log the copy is up to date. */
  #positions = new Map<string, number>();
  #unsynced = 0;

  constructor(path: string, signal: AbortSignal) {
    this.#worker = startWorker("storage/pglite/rebuild-worker.ts", path);
    this.#signal = signal;
  }

  async order(order: Order): Promise<void> {
    this.#signal.throwIfAborted();
    this.#worker.postMessage(order);
    const [{ error }] = await once(this.#worker, "message");
    if (error) throw new Error(error);
  }

  async largeTables(from: PgliteDriver): Promise<void> {
    this.#positions = await positionsIn(from);
    for (const table of PAGED) {
      const [{ pages }] = await from.query<{ pages: number }>("select (pg_relation_size($1) / 8192)::int as pages", [
        table,
      ]);
      for (let page = 0; page < pages; page += STEP.pages) {
        await this.#rows(from, table, `ctid >= '(${page},0)' and ctid < '(${page + STEP.pages},0)'`);
      }
    }
  }

  async catchUp(from: PgliteDriver): Promise<void> {
    const positions = await positionsIn(from);
    for (const [space, position] of positions) {
      const since = this.#positions.get(space) ?? 0;
      if (since === position) continue;
      const touched = await new SqlStore(new Sql(from)).touched(space, since, position);
      if (!touched) throw new Error("the store changed too much meanwhile");
      // COPY takes no parameters, and a space's name is somebody's text.
      const inSpace = `space = convert_from('\\x${Buffer.from(space).toString("hex")}', 'UTF8')`;
      await this.#rows(from, "changes", `${inSpace} and position > ${since}`);
      for (const ids of pagesOf([...new Set([...touched.memories, ...touched.relinked, ...touched.revised])], 100)) {
        for (const [table, column] of Object.entries(BY_MEMORY)) {
          const rows = `${inSpace} and ${column} = any('${intArray(ids)}'::int[])`;
          await this.order({ sql: `delete from ${table} where ${rows}` });
          await this.#rows(from, table, rows);
        }
      }
    }
    this.#positions = positions;
  }

  /** Nobody else may use `from` from now on. */
  async finish(from: PgliteDriver): Promise<void> {
    await this.catchUp(from);
    const tables = await from.query<{ name: string }>(
      "select quote_ident(relname) as name from pg_class where relkind = 'r' and relnamespace = 'public'::regnamespace",
    );
    for (const { name } of tables.filter(({ name }) => !PAGED.includes(name))) {
      await this.order({
        sql: `delete from ${name}; copy ${name} from '/dev/blob' (format binary)`,
        blob: await blobOf(from, `select * from ${name}`),
      });
    }
    await this.order({ sync: true, close: true });
  }

  async end(): Promise<void> {
    await this.#worker.terminate();
  }

  /** A row that was written anew during the copy may be met twice. The log has it, so either copy will do until then. */
  async #rows(from: PgliteDriver, table: string, condition: string): Promise<void> {
    const bytes =
      table in LARGE_VALUE
        ? `(select coalesce(sum(octet_length(${LARGE_VALUE[table]})), 0) from ${table} where ${condition})`
        : "0";
    const shares = Math.ceil(Number(await evaluate(from, bytes)) / STEP.bytes) || 1;
    for (let share = 0; share < shares; share++) {
      const part = shares === 1 ? "" : `and (hashtid(ctid) & 2147483647) % ${shares} = ${share}`;
      const blob = await blobOf(from, `select * from ${table} where ${condition} ${part}`);
      const sql = `create temp table if not exists new_${table} (like ${table}) on commit delete rows;
        copy new_${table} from '/dev/blob' (format binary);
        insert into ${table} select * from new_${table} on conflict do nothing`;
      this.#unsynced += blob.length;
      await this.order({ sql, blob });
      if (this.#unsynced > CHECKPOINT_AFTER_BYTES) {
        this.#unsynced = 0;
        await this.order({ sql: "checkpoint" });
      }
      await giveWay();
    }
  }
}

async function positionsIn(driver: PgliteDriver): Promise<Map<string, number>> {
  const rows = await driver.query<{ space: string; position: number }>("select space, position::float8 from spaces");
  return new Map(rows.map(({ space, position }) => [space, position]));
}

/** These statements differ every time, so they are not prepared and kept as the driver's own are. */
async function runOnce<Row>(driver: PgliteDriver, statement: string): Promise<{ rows: Row[]; blob?: Blob }> {
  let result: { rows: Row[]; blob?: Blob } = { rows: [] };
  await driver.exchange(async (pglite) => {
    result = await pglite.query<Row>(statement);
    return pglite;
  });
  return result;
}

async function evaluate(driver: PgliteDriver, expression: string): Promise<unknown> {
  return (await runOnce<{ value: unknown }>(driver, `select ${expression} as value`)).rows[0].value;
}

async function blobOf(driver: PgliteDriver, select: string): Promise<Uint8Array<ArrayBuffer>> {
  const { blob = new Blob() } = await runOnce(driver, `copy (${select}) to '/dev/blob' (format binary)`);
  return new Uint8Array(await blob.arrayBuffer());
}
