import { createRequire } from "node:module";

export type SqliteRow = Record<string, unknown>;

export interface Sqlite extends Disposable {
  exec(sql: string): void;
  /** Reads one row at a time. */
  rows(sql: string): Iterable<SqliteRow>;
  close(): void;
}

/** What Bun's and Node's drivers have in common. */
interface Connection {
  exec(sql: string): void;
  prepare(sql: string): { iterate(): Iterable<SqliteRow>; finalize?(): void };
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
  const close = (): void => connection.close();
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
    close,
    [Symbol.dispose]: close,
  };
}
