import { createRequire } from "node:module";

export type SqliteRow = Record<string, unknown>;

export type SqliteValue = string | number | null;

export interface Sqlite extends Disposable {
  exec(sql: string): void;
  /** Reads one row at a time. */
  rows(sql: string): Iterable<SqliteRow>;
  /** Runs a statement, which is kept prepared, and returns its rows. */
  query<Row = SqliteRow>(sql: string, ...values: SqliteValue[]): Row[];
  close(): void;
}

interface Statement {
  iterate(): Iterable<SqliteRow>;
  all(...values: SqliteValue[]): unknown[];
  finalize?(): void;
}

/** What Bun's and Node's drivers have in common. */
interface Connection {
  exec(sql: string): void;
  prepare(sql: string): Statement;
  close(): void;
}

function connect(path: string, readonly: boolean): Connection {
  const require = createRequire(import.meta.url);
  if (!process.versions.bun) return new (require("node:sqlite").DatabaseSync)(path, { readOnly: readonly });
  return new (require("bun:sqlite").Database)(path, readonly ? { readonly } : { create: true });
}

/** Opens a SQLite file, and creates it unless `readonly`. A locked one fails at once: "database is locked". */
export function openSqlite(path: string, { readonly = false }: { readonly?: boolean } = {}): Sqlite {
  const connection = connect(path, readonly);
  const prepared = new Map<string, Statement>();
  const close = (): void => {
    for (const statement of prepared.values()) statement.finalize?.();
    connection.close();
  };
  return {
    exec: (sql: string): void => connection.exec(sql),
    *rows(sql: string): Iterable<SqliteRow> {
      const statement = connection.prepare(sql);
      try {
        yield* statement.iterate();
      } finally {
        statement.finalize?.();
      }
    },
    query<Row>(sql: string, ...values: SqliteValue[]): Row[] {
      const statement = prepared.get(sql) ?? connection.prepare(sql);
      prepared.set(sql, statement);
      return statement.all(...values) as Row[];
    },
    close,
    [Symbol.dispose]: close,
  };
}

/** Whether a file's first bytes are a SQLite database's. */
export function isSqlite(bytes: Buffer): boolean {
  return bytes.toString("latin1", 0, 16) === "SQLite format 3\0";
}
