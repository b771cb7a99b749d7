import { createServer as createPlainServer, type Server } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { type AddressInfo, isIPv6 } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { codeOf, MemoryError, messageOf } from "../core/errors.ts";
import { DEADLINES, limitConnections } from "./connections.ts";

/** How long the requests in hand get to finish when the server closes. */
const DRAIN_MS = 10_000;

const CAUSES: Record<string, string> = {
  EADDRINUSE: "the port is in use",
  EACCES: "this user may not use the port",
  EADDRNOTAVAIL: "that is not an address of this machine",
};

export interface Address {
  host: string;
  /** 0 takes any free one. */
  port: number;
  /** Both in PEM. */
  tls?: { cert: string; key: string };
}

export interface Listening {
  url: string;
  /** Takes no more connections, and resolves when the requests in hand are answered. */
  close(): Promise<void>;
}

export type Handler = (request: Request) => Response | Promise<Response>;

export async function listen(handle: Handler, { host, port, tls }: Address): Promise<Listening> {
  const answer = getRequestListener(handle, { overrideGlobalObjects: false });
  const inHand = new Set<Promise<void>>();
  let server: Server;
  try {
    server = tls
      ? createTlsServer({ ...tls, ...DEADLINES, handshakeTimeout: DEADLINES.headersTimeout })
      : createPlainServer(DEADLINES);
    limitConnections(server, tls !== undefined);
    server.on("request", (request, response) => {
      if (!server.listening) response.setHeader("Connection", "close");
      const work = answer(request, response).finally(() => inHand.delete(work));
      inHand.add(work);
    });
    await new Promise<void>((resolve, reject) => server.once("error", reject).listen(port, host, resolve));
  } catch (error) {
    const known = CAUSES[codeOf(error) ?? ""];
    const wayOut = tls && !known ? "Check that --tls-cert and --tls-key are a pair, in PEM" : "Choose another address";
    throw new MemoryError("refused", `Cannot listen on ${host} port ${port}: ${known ?? messageOf(error)}. ${wayOut}.`);
  }
  return {
    url: `${tls ? "https" : "http"}://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close(): Promise<void> {
      server.close();
      const expiry = AbortSignal.timeout(DRAIN_MS);
      const expired = new Promise((resolve) => expiry.addEventListener("abort", resolve));
      while (inHand.size > 0 && !expiry.aborted) await Promise.race([Promise.all(inHand), expired]);
      if (expiry.aborted) server.closeAllConnections();
      else server.closeIdleConnections();
    },
  };
}

/** Resolves at the first SIGINT or SIGTERM. A second one ends the process at once. */
export function untilSignalled(): Promise<void> {
  const signals = ["SIGINT", "SIGTERM"];
  return new Promise((resolve) => {
    const heard = (): void => {
      for (const signal of signals) process.off(signal, heard);
      resolve();
    };
    for (const signal of signals) process.on(signal, heard);
  });
}
