import { setTimeout as sleep } from "node:timers/promises";
import neo4j, { type Driver } from "neo4j-driver";
import { codeOf, MemoryError, messageOf } from "../../core/errors.ts";

/** A recall waits this long for a server that says nothing, once. Later ones do not wait until it has answered. */
const READ_LIMIT_MS = 2000;
const WRITE_LIMIT_MS = 10_000;
const PROBE_EVERY_MS = 1000;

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
  /** Set while the server is silent. */
  #silence: MemoryError | undefined;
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
    await Promise.race([closing, pause(this.#silence ? 0 : READ_LIMIT_MS)]);
  }

  /** In the default mode, which a cluster sends to its leader, so that a read sees the write before it. */
  async #run<Row>(cypher: string, parameters?: object): Promise<Row[]> {
    await using session = this.#driver.session();
    return (await session.run(cypher, parameters)).records.map((record) => record.toObject() as Row);
  }

  async #within<T>(limitMs: number, work: () => Promise<T>): Promise<T> {
    if (this.#silence) throw this.#silence;
    const { promise: overdue, reject } = Promise.withResolvers<never>();
    const timer = setTimeout(() => reject(this.#fallSilent()), limitMs);
    try {
      return await Promise.race([work(), overdue]);
    } catch (error) {
      throw this.#explain(error);
    } finally {
      clearTimeout(timer);
    }
  }

  #fallSilent(): MemoryError {
    if (!this.#silence) {
      this.#silence = new MemoryError("unavailable", `Neo4j at ${this.address} does not answer. ${CATCHES_UP}`);
      void this.#probe();
    }
    return this.#silence;
  }

  /** A refusal ends the silence too: it costs a recall no time. */
  async #probe(): Promise<void> {
    while (this.#silence && !this.#closed) {
      const answered = this.#run("RETURN 1")
        .catch(() => {})
        .then(() => true);
      if (await Promise.race([answered, pause(READ_LIMIT_MS)])) this.#silence = undefined;
      else await pause(PROBE_EVERY_MS);
    }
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
    if (code.startsWith("Neo.")) return new MemoryError("unavailable", `${at} failed: ${firstLine(error)}`);
    return new MemoryError("unavailable", `${at} cannot be reached. ${CATCHES_UP}`);
  }
}

function firstLine(error: unknown): string {
  return messageOf(error).split("\n")[0];
}

/** Does not keep the process alive. */
function pause(ms: number): Promise<void> {
  return sleep(ms, undefined, { ref: false });
}
