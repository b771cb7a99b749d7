import { cpSync, readdirSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { PGlite } from "@electric-sql/pglite";
import { MemoryError, messageOf } from "../../core/errors.ts";
import { freeBytes, syncTree } from "../../platform/disk.ts";
import type { Database } from "../database.ts";
import { formatOf, MIGRATIONS, migrate, refuseNewer } from "../migrate.ts";
import { Sql } from "../sql.ts";
import { boot } from "./boot.ts";
import { DataDirectory } from "./data-directory.ts";
import { diskFull, LEAST_FREE_BYTES, PgliteDriver } from "./driver.ts";
import { rebuild } from "./rebuild.ts";

/** An empty database and its first log segments. */
const NEW_STORE_BYTES = 40 * 2 ** 20;
/** PGlite never checkpoints or vacuums by itself. We do after this much log. */
const TIDY_AFTER_BYTES = 32 * 2 ** 20;
const BEFORE_MIGRATION = "db.format-";

export interface PgliteOptions {
  home: string;
  /** The database has stopped for good: the process must exit, and the next one recovers. */
  onBreakdown(error: unknown): void;
  migrations?: readonly string[];
}

/** Opens the home's database, or creates it. One that does not open is set aside, never deleted. Hold the home's lock. */
export async function openPglite({ home, onBreakdown, migrations = MIGRATIONS }: PgliteOptions): Promise<Database> {
  const directory = new DataDirectory(home);
  refuseNewer(directory.format, migrations.length);
  const { pglite, created } = await openOrCreate(directory, migrations.length);
  const driver = new PgliteDriver(pglite, home, ({ error, damaged }) => {
    if (damaged) directory.condemn();
    onBreakdown(error);
  });
  const sql = new Sql(driver);
  try {
    const format = await formatOf(sql);
    if (format > 0 && format < migrations.length) await keepCopy(directory, sql, format);
    await migrate(sql, migrations);
  } catch (error) {
    await driver.close();
    throw error;
  }
  if (!created) directory.format = migrations.length;

  return {
    sql,
    description: `PGlite in ${directory.path}`,
    embedded: true,
    created,
    async needsTidying() {
      const [{ bytes }] = await sql.query<{ bytes: number }>(
        "select (pg_current_wal_insert_lsn() - redo_lsn)::float8 as bytes from pg_control_checkpoint()",
      );
      return bytes > TIDY_AFTER_BYTES;
    },
    async tidy() {
      if (freeBytes(home) < LEAST_FREE_BYTES) return;
      await sql.exec("vacuum");
      await sql.exec("checkpoint");
    },
    async erase(signal) {
      const [{ bytes }] = await sql.query<{ bytes: number }>(
        "select pg_database_size(current_database())::float8 as bytes",
      );
      if (freeBytes(home) < bytes + 3 * NEW_STORE_BYTES) throw diskFull(home);
      await rebuild(driver, directory, migrations, signal);
      await removeCopies(home);
    },
    uncleared: () => directory.setAsideBefore(),
    close: () => driver.close(),
  };
}

async function openOrCreate(
  directory: DataDirectory,
  format: number,
): Promise<{ pglite: PGlite; created?: Database["created"] }> {
  const state = directory.inspect();
  let cause = "its files are incomplete or corrupt";
  if (state === "present") {
    try {
      return { pglite: await bootChecked(directory.path) };
    } catch (error) {
      if (!isDamage(error))
        throw new MemoryError(
          "storage",
          `Cannot open ${directory.path}: ${messageOf(error)}. Check its permissions and the free memory.`,
        );
      cause = "PostgreSQL could not start on it";
    }
  }
  // A full disk also keeps a sound directory from opening.
  if (freeBytes(directory.home) < NEW_STORE_BYTES + LEAST_FREE_BYTES) throw diskFull(directory.home);
  const damage = state === "missing" ? undefined : { setAside: directory.setAside(), cause };
  return {
    pglite: await directory.create(),
    created: { damage, hadStore: directory.format > 0, finish: () => directory.finish(format) },
  };
}

async function bootChecked(path: string): Promise<PGlite> {
  const pglite = await boot(path);
  await pglite.exec(
    "select count(*) from memory_migrations; select count(*) from settings; select count(*) from spaces",
  );
  return pglite;
}

function isDamage(error: unknown): boolean {
  return !/permission denied|EACCES|EPERM|EROFS|EMFILE|out of memory/i.test(messageOf(error));
}

/** A migration is one transaction, but a faulty one would commit. Its way back is the directory as it was. */
async function keepCopy({ home, path }: DataDirectory, sql: Sql, format: number): Promise<void> {
  await sql.exec("checkpoint");
  await removeCopies(home);
  const copy = join(home, BEFORE_MIGRATION + format);
  cpSync(path, copy, { recursive: true });
  await syncTree(copy);
}

async function removeCopies(home: string): Promise<void> {
  for (const name of readdirSync(home))
    if (name.startsWith(BEFORE_MIGRATION)) await rm(join(home, name), { recursive: true });
}
