import { Hono, type MiddlewareHandler } from "hono";
import type { Call, OperationName } from "../../daemon/client.ts";
import { bodyOf } from "../body.ts";
import type { Env } from "../env.ts";
import { guardHostAndOrigin, keepPrivate, limitBody } from "../guards.ts";
import { operationRoutes } from "../operation-routes.ts";
import { refuse, refuseThrown } from "../refusal.ts";
import type { Admission } from "./admission.ts";
import { confinePage, pageRoutes } from "./page.ts";

/** All that the page can ask of the daemon. */
const OFFERED = [
  "recall",
  "list",
  "overview",
  "status",
  "show",
  "remember",
  "update",
  "pin",
  "forget",
  "restore",
  "restore.many",
  "mute",
  "approve",
  "conflict.list",
  "conflict.settle",
  "session.list",
  "session.show",
  "session.forget",
  "lesson.list",
  "sync.now",
  "project.list",
  "agent.list",
  "agent.add",
  "agent.rotate",
  "agent.revoke",
] as const satisfies readonly OperationName[];

export type OfferedName = (typeof OFFERED)[number];

/** Whom the dashboard acts for. */
export interface Viewer {
  user: string;
  /** Set when it was started with an agent's key. */
  agent: string | null;
  /** Whether it was started on a terminal. */
  attended: boolean;
}

export interface DashboardOptions {
  /** Reaches the daemon as the viewer. */
  call: Call;
  viewer: Viewer;
  admission: Admission;
}

export function createDashboard({ call, viewer, admission }: DashboardOptions): Hono<Env> {
  const app = new Hono<Env>();
  app.onError(refuseThrown);
  app.notFound((context) => refuse(context, "not_found", "The dashboard has no such page or operation."));
  app.use(confinePage, keepPrivate, guardHostAndOrigin(), limitBody);
  app.route("/", pageRoutes());

  app.post("/session", async (context) => {
    const { token } = await bodyOf(context);
    const session = typeof token === "string" ? admission.exchange(token) : undefined;
    if (session) return context.json({ session });
    return refuse(context, "unauthorized", "This link is wrong, or was used already. Run `memory ui` for a new one.");
  });

  app.use("/api/*", requireSession(admission, call));
  app.post("/api/viewer", (context) => context.json(viewer));
  app.route("/api", operationRoutes(OFFERED));
  return app;
}

/** The project that is chosen in the page stands in for a shell's folder, and so decides which team is reached. */
function requireSession(admission: Admission, call: Call): MiddlewareHandler<Env> {
  return async (context, next) => {
    const session = context.req.header("Authorization")?.replace(/^Bearer /, "") ?? "";
    if (!admission.admits(session)) {
      return refuse(context, "unauthorized", "This browser is not signed in. Run `memory ui`, and open its link.");
    }
    const chosen = context.req.query("project");
    const project = chosen ? { name: chosen, aliases: [] } : undefined;
    context.set("call", (name, input) => call(name, input, { project }));
    return next();
  };
}
