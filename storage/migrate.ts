import { MemoryError } from "../core/errors.ts";
import { FIRST_SCHEMA } from "./migrations/001-first-schema.ts";
import { MERGE_BY_PART } from "./migrations/002-merge-by-part.ts";
import type { Sql } from "./sql.ts";

/** Migration n takes a store from format n − 1 to format n. A released one is never edited. */
export const MIGRATIONS: readonly string[] = [FIRST_SCHEMA, MERGE_BY_PART];

export const MIGRATIONS_TABLE =
  "create table if not exists memory_migrations (format int primary key, at timestamptz not null default now())";

/** Any number that no other program is likely to lock. */
const MIGRATION_LOCK = 7_364_921_058;

export function refuseNewer(format: number, known: number): void {
  if (format <= known) return;
  throw new MemoryError(
    "mismatch",
    `Cannot open the store: a newer version of memory wrote it (format ${format}; this one reads up to ${known}). Upgrade memory. Nothing was changed.`,
  );
}

/** 0 for a database that holds no store yet. */
export async function formatOf(sql: Sql): Promise<number> {
  const [{ found }] = await sql.query<{ found: boolean }>(
    "select to_regclass('memory_migrations') is not null as found",
  );
  if (!found) return 0;
  return (await sql.query<{ format: number }>("select coalesce(max(format), 0) as format from memory_migrations"))[0]
    .format;
}

/** Brings the schema up to date in one transaction. Replicas that start together take turns. */
export async function migrate(sql: Sql, migrations: readonly string[] = MIGRATIONS): Promise<void> {
  if ((await formatOf(sql)) === migrations.length) return;
  await sql.transaction(async () => {
    await sql.query(`select pg_advisory_xact_lock(${MIGRATION_LOCK})`);
    await sql.exec(MIGRATIONS_TABLE);
    const format = await formatOf(sql);
    refuseNewer(format, migrations.length);
    for (let next = format + 1; next <= migrations.length; next++) {
      await sql.exec(migrations[next - 1]);
      await sql.query("insert into memory_migrations (format) values ($1)", [next]);
    }
  });
}
