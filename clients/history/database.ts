/** A client's database is only ever read, and in short queries, as the client may be running and must not be held up. */
import { openSqlite, type Sqlite, type SqliteValue } from "../../platform/sqlite.ts";

const PAGE_ROWS = 20;

export function openDatabase(file: string): Sqlite {
  const database = openSqlite(file, { readonly: true });
  database.exec("PRAGMA busy_timeout = 2000");
  return database;
}

export function tablesOf(database: Sqlite): string[] {
  return database
    .query<{ name: string }>("SELECT name FROM sqlite_master WHERE type = 'table'")
    .map(({ name }) => name);
}

/** The rows of a query that gives a unique `position`, and ends by asking for those past one: `… AND seq > ?`. */
export function* pagedRows<Row extends { position: string | number }>(
  database: Sqlite,
  sql: string,
  ...values: SqliteValue[]
): Generator<Row> {
  // SQLite sorts every number before every text.
  for (let after: SqliteValue = -1; ; ) {
    const rows: Row[] = database.query<Row>(`${sql} ORDER BY position LIMIT ${PAGE_ROWS}`, ...values, after);
    yield* rows;
    if (rows.length < PAGE_ROWS) return;
    after = rows[rows.length - 1].position;
  }
}
