import pg, { type PoolClient, type QueryConfig, type QueryResult } from "pg";
import { MemoryError } from "../../core/errors.ts";
import type { Connection, Driver } from "../sql.ts";
import { addressOf } from "./address.ts";
import { explain, isConnectionLost } from "./faults.ts";

const POOL_SIZE = 10;
/** For a new connection, or a turn at one of the pool's. */
const CONNECT_TIMEOUT_MS = 10_000;
/** A server that is silent for this long is taken for gone. It outlasts the wait for a frozen replica's lock. */
const QUERY_TIMEOUT_MS = 120_000;

/** Whatever the server's defaults are: each statement sees the latest commit, and a commit is on disk. */
const BEGIN = `begin isolation level read committed;
  set local idle_in_transaction_session_timeout = '60s';
  select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') = 'off'`;

/** A pool of connections to a PostgreSQL server. It outlives the server's restarts. */
export class PostgresDriver implements Driver {
  readonly address: string;
  readonly #pool: pg.Pool;

  /** `setup` is run on each new connection. */
  constructor(url: string, setup?: string) {
    this.address = addressOf(url);
    this.#pool = new pg.Pool({
      connectionString: url,
      fallback_application_name: "memory",
      max: POOL_SIZE,
      connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
      idleTimeoutMillis: 60_000,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      async onConnect(client): Promise<void> {
        // An error that nothing listens for ends the process. The statement in hand fails with it anyway.
        client.on("error", () => {});
        if (setup) await client.query(setup);
      },
    });
    this.#pool.on("error", () => {});
  }

  /** Outside a transaction, a statement must be safe to repeat. */
  async query<Row>(text: string, parameters?: readonly unknown[]): Promise<Row[]> {
    const { client, result } = await this.#start(timed(text, parameters));
    client.release();
    return result.rows;
  }

  async exec(text: string): Promise<void> {
    (await this.#start({ text })).client.release();
  }

  async transaction<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    const { client } = await this.#start(timed(BEGIN));
    let lost: MemoryError | undefined;
    const send = async (statement: QueryConfig): Promise<QueryResult> => {
      if (lost) throw lost;
      try {
        return await client.query(statement);
      } catch (error) {
        if (isConnectionLost(error)) lost = explain(error, this.address);
        throw lost ?? explain(error, this.address);
      }
    };
    try {
      const result = await work({
        query: async (text, parameters) => (await send(timed(text, parameters))).rows,
        exec: async (text) => void (await send({ text })),
      });
      // After a failed statement, the server answers a commit by rolling back, without an error.
      if ((await send(timed("commit"))).command === "COMMIT") return result;
      throw new MemoryError("storage", "Cannot write: a statement failed, so nothing was changed. Try again.");
    } catch (error) {
      await send(timed("rollback")).catch(() => {});
      throw error;
    } finally {
      client.release(lost);
    }
  }

  close(): Promise<void> {
    return this.#pool.end();
  }

  /** Takes a connection and sends it a first statement. One that turns out to have died in the pool is passed over. */
  async #start(statement: QueryConfig): Promise<{ client: PoolClient; result: QueryResult }> {
    for (let spare = this.#pool.idleCount; ; spare--) {
      let client: PoolClient | undefined;
      try {
        client = await this.#pool.connect();
        return { client, result: await client.query(statement) };
      } catch (error) {
        const isLost = isConnectionLost(error);
        client?.release(isLost);
        if (!client || !isLost || spare <= 0 || isTimeout(error)) throw explain(error, this.address);
      }
    }
  }
}

function timed(text: string, parameters: readonly unknown[] = []): QueryConfig & { query_timeout: number } {
  return { text, values: [...parameters], query_timeout: QUERY_TIMEOUT_MS };
}

function isTimeout(error: unknown): boolean {
  return error instanceof Error && error.message === "Query read timeout";
}
