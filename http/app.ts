import { Hono, type MiddlewareHandler } from "hono";
import { matchedRoutes } from "hono/route";
import { messageOf } from "../core/errors.ts";
import type { Call } from "../daemon/client.ts";
import type { Env } from "./env.ts";
import { fairUse } from "./fair-use.ts";
import { guardHostAndOrigin, keepPrivate, limitBody } from "./guards.ts";
import { requireKey } from "./key-caller.ts";
import { serveMcp } from "./mcp-route.ts";
import { Metrics } from "./metrics.ts";
import { operationRoutes, SERVED_NAMES } from "./operation-routes.ts";
import { RateLimiter } from "./rate-limiter.ts";
import { refuse, refuseThrown } from "./refusal.ts";
import { yourMemoryRoutes } from "./yourmemory-routes.ts";

export interface AppOptions {
  /** Reaches the daemon. Every call that a request causes names the request's key. */
  call: Call;
  /** Rejects when the store does not answer. */
  checkHealth(): Promise<unknown>;
  /** Names that this server goes by, besides its addresses and `localhost`. */
  hosts: readonly string[];
  /** Requests a minute for each key, large ones counting as several; 0 is no limit. */
  rateLimit: number;
  log(line: string): void;
}

/** The server's routes. Only the two that tell nothing of anybody come before the key. */
export function createApp({ call, checkHealth, hosts, rateLimit, log }: AppOptions): Hono<Env> {
  const metrics = new Metrics();
  const app = new Hono<Env>();
  app.onError(refuseThrown);
  app.notFound((context) => refuse(context, "not_found", "There is no such route. GET /openapi.json lists them."));
  app.use(observe(metrics, log), keepPrivate, guardHostAndOrigin(hosts));

  app.get("/health", async (context) => {
    try {
      await checkHealth();
      return context.json({ status: "ok" });
    } catch (error) {
      log(messageOf(error));
      return context.json({ status: "unavailable" }, 503);
    }
  });
  let openApi: Promise<object> | undefined;
  app.get("/openapi.json", async () => {
    openApi ??= import("./openapi.ts").then(({ openApiDocument }) => openApiDocument());
    return Response.json(await openApi);
  });

  const limiter = new RateLimiter(rateLimit);
  app.use(requireKey(call, limiter, log), fairUse(limiter), limitBody);
  app.get("/metrics", (context) =>
    context.text(metrics.render(), 200, { "Content-Type": "text/plain; version=0.0.4; charset=utf-8" }),
  );
  app.on(["GET", "POST", "DELETE"], "/mcp", serveMcp);
  app.route("/v1", operationRoutes(SERVED_NAMES));
  app.route("/", yourMemoryRoutes());
  return app;
}

/** Counts and logs each request by its declared route, never by its URL or body. */
function observe(metrics: Metrics, log: (line: string) => void): MiddlewareHandler<Env> {
  return async (context, next) => {
    const start = performance.now();
    metrics.inFlight++;
    await next().finally(() => metrics.inFlight--);
    const matched = matchedRoutes(context).find(({ method }) => method !== "ALL");
    const route = matched ? `${matched.method} ${matched.path}` : "other";
    const { status } = context.res;
    const elapsed = performance.now() - start;
    metrics.record({ route, status, seconds: elapsed / 1000 });
    if (route === "GET /health" && status === 200) return;
    log(`${route} ${status} ${Math.round(elapsed)} ms ${context.var.user ?? "-"}`);
  };
}
