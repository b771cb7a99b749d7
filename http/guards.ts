import { isIP } from "node:net";
import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { refuse } from "./refusal.ts";

/** Room for a memory of 1 MB, escaped as JSON. */
export const BODY_BYTES = 4_000_000;

/**
 * Keeps web pages out. A page can point a name of its own at this address, so the Host must be an address, `localhost`
 * or one of `names`. It can also post from where it is, so an Origin must be this very server.
 */
export function guardHostAndOrigin(names: readonly string[] = []): MiddlewareHandler {
  const given = new Set(names.map((name) => URL.parse(`http://${name}`)?.hostname));
  return async (context, next) => {
    const host = context.req.header("Host") ?? "";
    const name = URL.parse(`http://${host}`)?.hostname;
    if (name === undefined || !(name === "localhost" || given.has(name) || isIP(name.replace(/^\[|\]$/g, "")))) {
      return refuse(context, "forbidden", "This server does not answer to that Host. Start it with --allow-host NAME.");
    }
    const origin = context.req.header("Origin");
    if (origin === undefined || URL.parse(origin)?.host === host.toLowerCase()) return next();
    return refuse(context, "forbidden", "Requests from another Origin are refused. Call this server from a program.");
  };
}

export const limitBody: MiddlewareHandler = bodyLimit({
  maxSize: BODY_BYTES,
  onError(context) {
    // The rest of the body is never read, so the connection cannot serve another request.
    context.header("Connection", "close");
    return refuse(context, "too_large", "The request's body is over the limit of 4 MB. Send less at a time.");
  },
});

/** Replies hold people's text, which no cache may keep and no browser may take for a page. */
export const keepPrivate: MiddlewareHandler = async (context, next) => {
  await next();
  context.header("Cache-Control", "no-store");
  context.header("X-Content-Type-Options", "nosniff");
};
