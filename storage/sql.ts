import { AsyncLocalStorage } from "node:async_hooks";

export interface Connection {
  /** One statement. A `Uint8Array` parameter is sent in binary. */
  query<Row>(text: string, parameters?: readonly unknown[]): Promise<Row[]>;
  /** Several statements, with no parameters. */
  exec(text: string): Promise<void>;
}

/** What differs between PGlite and a PostgreSQL server. */
export interface Driver extends Connection {
  /** Commits, durably, when `work` resolves, and rolls back when it rejects. */
  transaction<T>(work: (connection: Connection) => Promise<T>): Promise<T>;
  close(): Promise<void>;
}

/** Sends each statement to the transaction that its caller is in, if there is one. */
export class Sql implements Connection {
  readonly #driver: Driver;
  /** Emptied at the end, since a timer that was set inside a transaction outlives it. */
  readonly #current = new AsyncLocalStorage<{ connection?: Connection }>();

  constructor(driver: Driver) {
    this.#driver = driver;
  }

  query<Row>(text: string, parameters?: readonly unknown[]): Promise<Row[]> {
    return this.#connection().query(text, parameters);
  }

  exec(text: string): Promise<void> {
    return this.#connection().exec(text);
  }

  /** Rows as JSON, which is far quicker to read than row by row, and gives 64-bit times as numbers on both drivers. */
  async rows<Row>(select: string, parameters?: readonly unknown[]): Promise<Row[]> {
    const [{ json }] = await this.query<{ json: string | null }>(
      `select json_agg(r)::text as json from (${select}) r`,
      parameters,
    );
    return json === null ? [] : JSON.parse(json);
  }

  transaction<T>(work: () => Promise<T>): Promise<T> {
    return this.#driver.transaction(async (connection) => {
      const scope: { connection?: Connection } = { connection };
      try {
        return await this.#current.run(scope, work);
      } finally {
        scope.connection = undefined;
      }
    });
  }

  #connection(): Connection {
    return this.#current.getStore()?.connection ?? this.#driver;
  }
}

/** An `int[]` parameter. */
export function intArray(ids: Iterable<number>): string {
  return `{${[...ids].join(",")}}`;
}
