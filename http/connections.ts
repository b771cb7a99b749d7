import type { Server, ServerOptions } from "node:http";
import type { Socket } from "node:net";

/** From a request's first byte: for its headers, and for all of it. */
export const DEADLINES = {
  headersTimeout: 10_000,
  requestTimeout: 20_000,
  connectionsCheckingInterval: 1000,
} satisfies ServerOptions;

/** A client that reads none of its reply for this long is dropped. */
const READING_MS = 20_000;
/** Connections that are open with no request in hand. Each holds a file descriptor, and needs no key. */
const MOST_IDLE = 1000;

/** Closes connections whose replies go unread and, when there are too many, those that have been idle longest. */
export function limitConnections(server: Server, isTls: boolean): void {
  const idle = new Set<Socket>();
  const rest = (socket: Socket): void => {
    if (!socket.destroyed) idle.add(socket);
    if (idle.size <= MOST_IDLE) return;
    const [longest] = idle;
    idle.delete(longest);
    longest.destroy();
  };
  server.on(isTls ? "secureConnection" : "connection", (socket: Socket) => {
    socket.once("close", () => idle.delete(socket));
    rest(socket);
  });
  server.on("request", ({ socket }, response) => {
    idle.delete(socket);
    let unsent = 0;
    const unread = setInterval(() => {
      if (unsent > 0 && response.writableLength === unsent) socket.destroy();
      unsent = response.writableLength;
    }, READING_MS).unref();
    response.once("close", () => {
      clearInterval(unread);
      rest(socket);
    });
  });
}
