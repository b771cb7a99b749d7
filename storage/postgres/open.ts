import type { Database } from "../database.ts";
import { MIGRATIONS, migrate } from "../migrate.ts";
import { Sql } from "../sql.ts";
import { PostgresDriver } from "./driver.ts";
import { prepareSchema, SESSION } from "./schema.ts";

/**
 * Frees the dead rows that held text, and retakes the planner's samples, which quote rows. `vacuum full` would also
 * overwrite them, but stops every user of the server while it runs.
 */
const ERASE = "vacuum (analyze) memories, history, vectors, changes, marks";

/** Opens the store on a PostgreSQL server, and creates or migrates it if need be. */
export async function openPostgres(url: string, migrations: readonly string[] = MIGRATIONS): Promise<Database> {
  await prepareSchema(url);
  const driver = new PostgresDriver(url, SESSION);
  const sql = new Sql(driver);
  try {
    await migrate(sql, migrations);
  } catch (error) {
    await driver.close();
    throw error;
  }
  const description = `PostgreSQL at ${driver.address}`;
  return {
    sql,
    description,
    embedded: false,
    // A server vacuums and checkpoints by itself.
    needsTidying: async () => false,
    tidy: async () => {},
    erase: () => sql.exec(ERASE),
    uncleared: () => [`the free pages, write-ahead log, standbys and backups of ${description}`],
    close: () => driver.close(),
  };
}
