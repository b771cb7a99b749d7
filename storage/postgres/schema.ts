import { MemoryError } from "../../core/errors.ts";
import type { Connection } from "../sql.ts";
import { PostgresDriver } from "./driver.ts";

/** All our tables are here, so the database may be an application's too, with a `memories` table of its own. */
export const SCHEMA = "memory_store";

/** Any number that no other program is likely to lock. */
const SETUP_LOCK = 7_364_921_059;

/** Run on each connection. pgvector's type is in whichever schema the extension was put. */
export const SESSION: string = `set jit = off;
  select set_config('search_path', concat_ws(', ', '${SCHEMA}',
    (select extnamespace::regnamespace::text from pg_extension where extname = 'vector')), false)`;

const SURVEY = `select current_setting('server_encoding') as encoding,
  exists (select from pg_namespace where nspname = '${SCHEMA}') as "hasSchema",
  exists (select from pg_extension where extname = 'vector') as "hasVector",
  exists (select from pg_available_extensions where name = 'vector') as "offersVector"`;

interface Survey {
  encoding: string;
  hasSchema: boolean;
  hasVector: boolean;
  offersVector: boolean;
}

/** Makes what the migrations build on: pgvector and an empty schema. Replicas that start together take turns. */
export async function prepareSchema(url: string): Promise<void> {
  const driver = new PostgresDriver(url);
  const refuse = (reason: string): MemoryError =>
    new MemoryError("storage", `Cannot use PostgreSQL at ${driver.address}: ${reason}`);

  async function enableVector(connection: Connection): Promise<void> {
    try {
      await connection.exec("create extension if not exists vector");
    } catch (error) {
      if (error instanceof MemoryError && error.code === "unavailable") throw error;
      throw refuse(
        "this user may not enable pgvector. Have a superuser run `create extension vector` in the database.",
      );
    }
  }

  try {
    const [{ encoding, hasSchema, hasVector, offersVector }] = await driver.query<Survey>(SURVEY);
    if (encoding !== "UTF8") throw refuse(`its encoding is ${encoding}. Create a database with the encoding UTF8.`);
    if (!offersVector) throw refuse("the server lacks the pgvector extension. Install it there, and try again.");
    if (hasSchema && hasVector) return;
    await driver.transaction(async (connection) => {
      await connection.exec(`select pg_advisory_xact_lock(${SETUP_LOCK})`);
      if (!hasVector) await enableVector(connection);
      if (!hasSchema) await connection.exec(`create schema if not exists ${SCHEMA}`);
    });
  } finally {
    await driver.close();
  }
}
