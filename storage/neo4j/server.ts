import { setTimeout as sleep } from "node:timers/promises";
import neo4j, { type Driver } from "neo4j-driver";
import { codeOf, MemoryError, messageOf } from "../../core/errors.ts";

/** A call that takes this long has the server pinged, and ends if the ping takes as long again. */
const SUSPECT_MS = 1000;
/** For a server that answers pings. One that has just started takes seconds to plan each new query. */
const READ_LIMIT_MS = 5000;
const WRITE_LIMIT_MS = 15_000;

const CATCHES_UP = "The graph catches up when it is back.";

export interface Neo4jSettings {
  uri: string;
  user?: string;
  password?: string;
}

/** One Cypher statement. Integers go in as `bigint`, and come out as `number`. */
export type Run = <Row>(cypher: string, parameters?: object) => Promise<Row[]>;

/** The connections to a Neo4j server. A call ends within its limit, whatever the server does. */
export class Neo4jServer {
  /** For people. It holds no password. */
  readonly address: string;
  readonly #driver: Driver;
  /** While it is, calls fail at once, so that only the first recall waits. */
  #silent = false;
  #closed = false;

  constructor({ uri, user, password }: Neo4jSettings) {
    const url = URL.parse(uri);
    if (!url?.host || !/^(bolt|neo4j)(\+s|\+ssc)?:$/.test(url.protocol) || uri.includes("@")) {
      throw new MemoryError(
        "refused",
        "Cannot use MEMORY_NEO4J_URI: it must look like bolt://host:7687 or neo4j+s://host. " +
          "The user and the password go in MEMORY_NEO4J_USER and MEMORY_NEO4J_PASSWORD.",
      );
    }
    this.address = url.host;
    this.#driver = neo4j.driver(uri, password ? neo4j.auth.basic(user ?? "neo4j", password) : undefined, {
      disableLosslessIntegers: true,
      telemetryDisabled: true,
      notificationFilter: { minimumSeverityLevel: "OFF" },
      maxConnectionPoolSize: 20,
      connectionTimeout: WRITE_LIMIT_MS,
      connectionAcquisitionTimeout: WRITE_LIMIT_MS,
    });
  }

  read<Row>(cypher: string, parameters?: object, limitMs: number = READ_LIMIT_MS): Promise<Row[]> {
    return this.#within(limitMs, () => this.#run<Row>(cypher, parameters));
  }

  /** Commits when `work` resolves. */
  write<T>(work: (run: Run) => Promise<T>): Promise<T> {
    return this.#within(WRITE_LIMIT_MS, async () => {
      await using session = this.#driver.session();
      const transaction = await session.beginTransaction({ timeout: WRITE_LIMIT_MS });
      const result = await work(async <Row>(cypher: string, parameters?: object) =>
        (await transaction.run(cypher, parameters)).records.map((record) => record.toObject() as Row),
      );
      await transaction.commit();
      return result;
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    const closing = this.#driver.close().catch(() => {});
    await Promise.race([closing, sleep(SUSPECT_MS, undefined, { ref: false })]);
  }

  /** In the default mode, which a cluster sends to its leader, so that a read sees the write before it. */
  async #run<Row>(cypher: string, parameters?: object): Promise<Row[]> {
    await using session = this.#driver.session();
    return (await session.run(cypher, parameters)).records.map((record) => record.toObject() as Row);
  }

  async #within<T>(limitMs: number, work: () => Promise<T>): Promise<T> {
    if (this.#silent) throw this.#notAnswering();
    const { promise: overdue, reject } = Promise.withResolvers<never>();
    const giveUp = (): void => reject(this.#notAnswering());
    const timers = [
      setTimeout(giveUp, limitMs),
      setTimeout(async () => {
        if (await this.#answers()) return;
        void this.#sitOutSilence();
        giveUp();
      }, SUSPECT_MS),
    ];
    try {
      return await Promise.race([work(), overdue]);
    } catch (error) {
      throw this.#explain(error);
    } finally {
      timers.forEach(clearTimeout);
    }
  }

  /** A refusal is an answer too: it costs a recall no time. */
  #answers(): Promise<boolean> {
    const ping = Promise.allSettled([this.#run("RETURN 1")]).then(() => true);
    return Promise.race([ping, sleep(SUSPECT_MS, false, { ref: false })]);
  }

  async #sitOutSilence(): Promise<void> {
    if (this.#silent) return;
    this.#silent = true;
    while (!this.#closed && !(await this.#answers()));
    this.#silent = false;
  }

  #notAnswering(): MemoryError {
    return new MemoryError("unavailable", `Neo4j at ${this.address} does not answer. ${CATCHES_UP}`);
  }

  #explain(error: unknown): MemoryError {
    if (error instanceof MemoryError) return error;
    const code = codeOf(error) ?? "";
    const at = `Neo4j at ${this.address}`;
    if (/Security\.(Unauthorized|AuthenticationRateLimit)/.test(code)) {
      return new MemoryError(
        "unavailable",
        `${at} refused the login. Check MEMORY_NEO4J_USER and MEMORY_NEO4J_PASSWORD, then run \`memory stop\`.`,
      );
    }
    if (code.startsWith("Neo."))
      return new MemoryError("unavailable", `${at} failed: ${messageOf(error).split("\n")[0]}`);
    return new MemoryError("unavailable", `${at} cannot be reached. ${CATCHES_UP}`);
  }
}
