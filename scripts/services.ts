/**
 * Installs and starts the real servers that some tests need, on loopback, or stops them and deletes their data.
 *
 *     bun scripts/services.ts start|stop [postgres] [neo4j] [chromium]
 */
import { installNeo4j, removeNeo4j, startNeo4j } from "./services/neo4j.ts";
import { installPostgres, removePostgres, startPostgres } from "./services/postgres.ts";
import { record, recorded, running } from "./services/running.ts";
import { installFromDebian } from "./services/system.ts";

interface Service {
  /** Says where it is. Starts nothing if it runs already. */
  start(): Promise<string>;
  stop(): Promise<void>;
}

const SERVICES: Record<string, Service> = {
  postgres: {
    async start() {
      if (!running().postgres) await this.stop();
      const postgres = recorded().postgres ?? (await startPostgres(installPostgres()));
      record({ postgres });
      return new URL(postgres.url).host;
    },
    async stop() {
      const { postgres } = recorded();
      if (postgres) removePostgres(postgres);
      record({ postgres: undefined });
    },
  },
  neo4j: {
    async start() {
      if (!running().neo4j) await this.stop();
      const neo4j = recorded().neo4j ?? (await startNeo4j(installNeo4j()));
      record({ neo4j });
      return neo4j.uri;
    },
    async stop() {
      const { neo4j } = recorded();
      if (neo4j) await removeNeo4j(neo4j);
      record({ neo4j: undefined });
    },
  },
  chromium: {
    async start() {
      if (!Bun.which("chromium")) installFromDebian("chromium");
      return String(Bun.which("chromium"));
    },
    async stop() {},
  },
};

const [verb, ...named] = process.argv.slice(2);
if (!["start", "stop"].includes(verb) || !named.every((name) => Object.hasOwn(SERVICES, name))) {
  console.error(`Usage: bun scripts/services.ts start|stop [${Object.keys(SERVICES).join("] [")}]`);
  process.exit(2);
}
for (const name of named.length > 0 ? named : Object.keys(SERVICES)) {
  if (verb === "start") console.log(`${name}: ${await SERVICES[name].start()}`);
  else await SERVICES[name].stop();
}
