import { Hono } from "hono";
import type { OperationName } from "../daemon/client.ts";
import { daemonOperations } from "../daemon/operations.ts";
import { bodyOf, replyWith } from "./body.ts";
import type { Env } from "./env.ts";

/** All that a server offers. What names a local file or needs the keeper is not here, and so cannot be reached. */
export const SERVED = {
  whoami: "The key's user, agent and teams",
  remember: "Store a memory",
  recall: "Find memories by meaning and by words",
  list: "List memories",
  count: "Count memories by state and kind",
  show: "One memory with its history and links",
  update: "Change a memory's text",
  forget: "Take memories out of recall, or purge them",
  restore: "Bring a memory back",
  pin: "Keep a memory from fading, or let it fade again",
  approve: "Approve rules; needs a person's key",
  "conflict.list": "List each outdated memory with its update",
  "conflict.settle": "Keep the newer side of a conflict, the older or both",
  "session.list": "List sessions, each with its digest",
  "session.show": "A session's digest and turns",
  "session.forget": "Forget or purge all that came from a session",
  "project.list": "List projects",
  "agent.add": "Issue an agent's key; needs a person's key",
  "agent.list": "List agents; needs a person's key",
  "agent.rotate": "Replace an agent's key; needs a person's key",
  "agent.revoke": "Revoke an agent's key; needs a person's key",
} satisfies Partial<Record<OperationName, string>>;

export type ServedName = keyof typeof SERVED;
export const SERVED_NAMES = Object.keys(SERVED) as ServedName[];

/** `POST /NAME` for each operation. The body is its input, which the operation checks, and the reply is its result. */
export function operationRoutes(names: readonly OperationName[]): Hono<Env> {
  const routes = new Hono<Env>();
  for (const name of names) {
    routes.post(`/${name}`, async (context) => {
      const body = await bodyOf(context);
      const result = await context.var.call(name, body);
      return replyWith(context, result, body, daemonOperations[name].input.safeParse(body).data);
    });
  }
  return routes;
}
