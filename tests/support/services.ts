/** The real servers that `bun scripts/services.ts start` runs. Skip a test by the constant of the one that it needs. */
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import pg from "pg";
import { crashPostgres, removePostgres, resumePostgres, startPostgres } from "../../scripts/services/postgres.ts";
import { running } from "../../scripts/services/running.ts";

export const { postgres: POSTGRES, neo4j: NEO4J } = running();
export const CHROMIUM = Bun.which("chromium") ?? undefined;

function required<T>(server: T | undefined): T {
  if (!server) throw new Error("Run `bun scripts/services.ts start` first.");
  return server;
}

/** Runs SQL on a connection of its own, and returns the rows. */
export async function runSql(url: string, text: string) {
  const client = new pg.Client(url);
  await client.connect();
  try {
    return (await client.query(text)).rows;
  } finally {
    await client.end();
  }
}

/** An empty database on the shared server. `options` follow `create database`. */
export async function freshDatabase(options = "") {
  const server = required(POSTGRES).url;
  const name = `test_${crypto.randomUUID().replaceAll("-", "")}`;
  await runSql(server, `create database ${name} ${options}`);
  const dispose = async () => void (await runSql(server, `drop database ${name} with (force)`));
  return { name, url: new URL(name, server).href, dispose, [Symbol.asyncDispose]: dispose };
}

/** A server for one test alone, which may therefore crash it. It comes back on the same port. */
export async function ownPostgres() {
  let server = await startPostgres(required(POSTGRES).bin);
  const crash = () => crashPostgres(server);
  const resume = () => {
    server = resumePostgres(server);
  };
  const dispose = () => removePostgres(server);
  return {
    url: server.url,
    crash,
    resume,
    restart() {
      crash();
      resume();
    },
    dispose,
    [Symbol.dispose]: dispose,
  };
}

/** The variables that put a home's graph in Neo4j. Stores keep apart there by themselves. */
export function neo4jEnv(uri = required(NEO4J).uri) {
  return { MEMORY_NEO4J_URI: uri, MEMORY_NEO4J_USER: "neo4j", MEMORY_NEO4J_PASSWORD: required(NEO4J).password };
}

/** Another address for a server. `cut` drops every connection, `stall` swallows all traffic, and `mend` undoes both. */
export async function cuttable(address: string) {
  const url = new URL(address);
  const target = { host: url.hostname, port: Number(url.port) };
  const sockets = new Set<Socket>();
  let state: "whole" | "cut" | "stalled" = "whole";

  function forward(from: Socket, to: Socket) {
    sockets.add(from.setNoDelay());
    from.on("data", (bytes) => state === "whole" && to.write(bytes));
    from.on("error", () => {});
    from.on("close", () => {
      sockets.delete(from);
      to.destroy();
    });
  }
  const proxy = createServer((client) => {
    if (state === "cut") return void client.destroy();
    const server = connect(target);
    forward(client, server);
    forward(server, client);
  });
  await new Promise<void>((resolve) => proxy.listen(0, "127.0.0.1", resolve));
  url.port = String((proxy.address() as AddressInfo).port);

  function become(next: typeof state) {
    state = next;
    if (next !== "stalled") for (const socket of sockets) socket.destroy();
  }
  function dispose() {
    become("cut");
    proxy.close();
  }
  return {
    url: url.href,
    cut: () => become("cut"),
    stall: () => become("stalled"),
    mend: () => become("whole"),
    dispose,
    [Symbol.dispose]: dispose,
  };
}
