import { DaemonClient } from "../../daemon/client.ts";
import { readSettings } from "../../home/settings.ts";
import { type Server, startServer } from "../../tests/http/server.ts";
import { Home } from "../../tests/support/home.ts";
import { daemonsOf, killDaemon } from "../../tests/support/system.ts";

const RETRY_MS = 200;
const PATIENCE_MS = 120_000;

/** Two replicas of `memory serve`, each with a home of its own, on one database. */
export class Cluster {
  readonly #homes: Home[];
  readonly #servers: Server[];
  /** How many requests had to be sent again. */
  retried = 0;

  private constructor(homes: Home[], servers: Server[]) {
    this.#homes = homes;
    this.#servers = servers;
  }

  /** Both start at once, so both try to migrate. */
  static async start(databaseUrl: string): Promise<Cluster> {
    const homes = [0, 1].map(() => new Home({ MEMORY_DATABASE_URL: databaseUrl }));
    return new Cluster(homes, await Promise.all(homes.map(serve)));
  }

  /** What a shell on the first replica's machine can call. */
  async keeper(): Promise<DaemonClient> {
    return new DaemonClient(await readSettings({}, this.#homes[0].env), { channel: "shell", user: "keeper" });
  }

  /** Each replica's HTTP process and its daemon. */
  pids(): number[][] {
    return this.#homes.map((home, at) => [this.#servers[at].pid, ...daemonsOf(home)]);
  }

  /** Does as a load balancer would: what one replica cannot answer goes to the other, under the same Idempotency-Key. */
  async call<Result>(replica: number, key: string, name: string, body: object): Promise<Result> {
    const headers = { "Idempotency-Key": crypto.randomUUID() };
    const deadline = Date.now() + PATIENCE_MS;
    for (let attempt = 0; Date.now() < deadline; attempt++) {
      const server = this.#servers[(replica + attempt) % 2];
      const reply = await server.send(`/v1/${name}`, { key, body, headers }).catch(() => undefined);
      if (reply?.status === 200) return reply.body;
      if (reply && reply.status !== 503) throw new Error(`${name} failed: ${JSON.stringify(reply.body)}`);
      if (attempt === 0) this.retried++;
      else await Bun.sleep(RETRY_MS);
    }
    throw new Error(`Neither replica answered ${name}.`);
  }

  async kill(replica: number): Promise<void> {
    await Promise.all([this.#servers[replica].stop("SIGKILL"), killDaemon(this.#homes[replica])]);
  }

  async revive(replica: number): Promise<void> {
    this.#servers[replica] = await serve(this.#homes[replica]);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all(this.#servers.map((server) => server.stop()));
    await Promise.all(this.#homes.map((home) => home.dispose()));
  }
}

function serve(home: Home): Promise<Server> {
  return startServer(home, ["--rate-limit", "0"]);
}
