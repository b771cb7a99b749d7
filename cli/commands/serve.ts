import { readFileSync } from "node:fs";
import { type Command, InvalidArgumentError } from "commander";
import { MemoryError, messageOf } from "../../core/errors.ts";
import { KEEPER } from "../../core/model/caller.ts";
import { DaemonClient } from "../../daemon/client.ts";
import { createApp } from "../../http/app.ts";
import { type Address, listen, untilSignalled } from "../../http/listen.ts";
import { callerOf } from "../../rpc/local-caller.ts";
import { isLoopback } from "../../team/loopback.ts";
import { each, examples, wholeNumber } from "../options.ts";
import { act, type Shell } from "../shell.ts";

/** How often the daemon is called on, so that it never idles away under a server. */
const KEEP_WARM_MS = 30_000;

interface Options {
  host: string;
  port: number;
  allowHost?: string[];
  tlsCert?: string;
  tlsKey?: string;
  insecureHttp?: boolean;
  rateLimit: number;
}

export function defineServe(command: Command): void {
  command
    .option("--host <address>", "where to listen", "127.0.0.1")
    .option("--port <port>", "0 takes any free one", port, 3033)
    .option("--allow-host <name>", "a name that clients reach this server by; repeat for more", each(String))
    .option("--tls-cert <file>", "serve HTTPS with this certificate chain (PEM)")
    .option("--tls-key <file>", "the certificate's private key (PEM)")
    .option("--insecure-http", "allow plain HTTP beyond loopback, as behind a proxy that does TLS")
    .option(
      "--rate-limit <count>",
      "requests a minute for each key, large ones counting as several; 0 is no limit",
      wholeNumber,
      1200,
    );
  examples(command, [
    "memory serve",
    "memory serve --host 0.0.0.0 --allow-host memory.example.com --tls-cert chain.pem --tls-key key.pem",
    "MEMORY_DATABASE_URL=postgres://… memory serve --port 3034",
  ]);
  act(command, serve);
}

async function serve(shell: Shell, options: Options): Promise<void> {
  const address = addressOf(options);
  // Nothing of this shell, its key and its folder least of all, stands behind a request.
  const daemon = new DaemonClient(shell.settings, { ...callerOf(shell.settings, "http"), api_key: undefined });
  const log = (line: string): void => shell.note(`${new Date().toISOString()} ${line}`);
  const checkHealth = (): Promise<unknown> => daemon.call("whoami", {}, KEEPER);

  const { users } = await shell.call("user.list", {}, { api_key: undefined });
  const hosts = [options.host, ...(options.allowHost ?? [])];
  const app = createApp({ call: daemon.call, checkHealth, hosts, rateLimit: options.rateLimit, log });
  const signalled = untilSignalled();
  const { url, close } = await listen(app.fetch, address);
  shell.print({ url, pid: process.pid }, () => `Serving on ${url}, with MCP at ${url}/mcp.`);
  if (users.length === 0) shell.note("Every request needs a key, and there is none yet. Run `memory user add NAME`.");
  const warming = setInterval(() => checkHealth().catch((error: unknown) => log(messageOf(error))), KEEP_WARM_MS);

  await signalled;
  log("Finishing the requests in hand.");
  clearInterval(warming);
  await close();
  await daemon.stop();
}

function addressOf({ host, port, tlsCert, tlsKey, insecureHttp }: Options): Address {
  if (tlsCert !== undefined && tlsKey !== undefined) {
    return { host, port, tls: { cert: readPem(tlsCert), key: readPem(tlsKey) } };
  }
  if ((tlsCert ?? tlsKey) !== undefined) {
    throw new MemoryError("invalid", "Cannot serve HTTPS with half a pair. Give both --tls-cert and --tls-key.");
  }
  if (isLoopback(host) || insecureHttp) return { host, port };
  throw new MemoryError(
    "refused",
    `Cannot serve plain HTTP on "${host}": the network could read keys and memories. Give --tls-cert and --tls-key, or --insecure-http behind a proxy that does TLS.`,
  );
}

function readPem(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    throw new MemoryError("not_found", `Cannot read ${path}: ${messageOf(error)}. Check its path and its rights.`);
  }
}

function port(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("Give a port from 0 to 65535.");
}
