import { Hono } from "hono";
import * as z from "zod";
import { userName } from "../core/access/actor.ts";
import { MemoryError } from "../core/errors.ts";
import { CATEGORIES, VISIBILITIES } from "../core/model/memory.ts";
import { validate } from "../core/validation.ts";
import type { Call } from "../daemon/client.ts";
import { category, importance, replyOf } from "../mcp/memory-tools.ts";
import { recollectionOf } from "../mcp/recall-tool.ts";
import { bodyOf, replyWith } from "./body.ts";
import type { Env, RequestContext } from "./env.ts";

export interface Route<Shape extends z.ZodRawShape = z.ZodRawShape> {
  method: "get" | "post" | "put" | "delete";
  path: string;
  summary: string;
  /** The fields of the path, and of the body or, where there is none, the query string. */
  input: z.ZodObject<Shape>;
  run(call: Call, input: z.output<z.ZodObject<Shape>>, timeZone: string): Promise<object>;
}

function route<Shape extends z.ZodRawShape>(declared: Route<Shape>): Route<Shape> {
  return declared;
}

const user = z.string().optional().describe("If given, it must be the key's user.");
const ID = "must be a memory's id, a whole number such as 12";
const id = z.coerce.number(ID).int(ID);
const count = z.coerce.number().int("must be a whole number").min(0);

/** YourMemory's routes, with its names for things. */
export const YOURMEMORY_ROUTES: Route[] = [
  route({
    method: "post",
    path: "/memories",
    summary: "Store a memory",
    input: z.object({
      userId: user,
      content: z.string(),
      importance,
      category: category.optional(),
      visibility: z.enum(VISIBILITIES).optional(),
      contextPaths: z.array(z.string()).optional(),
    }),
    async run(call, { userId: _, contextPaths, ...asked }, timeZone) {
      return { stored: 1, ...replyOf(await call("remember", { ...asked, context_paths: contextPaths }), timeZone) };
    },
  }),
  route({
    method: "get",
    path: "/memories",
    summary: "List memories, newest first",
    input: z.object({
      userId: user,
      limit: count.max(500).default(50),
      offset: count.optional(),
      category: z.enum(CATEGORIES).optional(),
      agent_id: z.string().optional(),
    }),
    run: (call, { userId: _, ...asked }) => call("list", asked),
  }),
  route({
    method: "get",
    path: "/memories/:id",
    summary: "One memory with its history and links",
    input: z.object({ id }),
    run: (call, asked) => call("show", asked),
  }),
  route({
    method: "put",
    path: "/memories/:id",
    summary: "Change a memory's text",
    input: z.object({ id, content: z.string(), importance }),
    run: async (call, asked, timeZone) => ({ updated: 1, ...replyOf(await call("update", asked), timeZone) }),
  }),
  route({
    method: "delete",
    path: "/memories/:id",
    summary: "Forget a memory; it can be restored",
    input: z.object({ id }),
    run: async (call, { id }) => ({ deleted: (await call("forget", { ids: [id] })).forgotten, id }),
  }),
  route({
    method: "post",
    path: "/retrieve",
    summary: "Find memories by meaning and by words",
    input: z.object({
      userId: user,
      query: z.string(),
      topK: z.number().optional(),
      currentPath: z.string().optional(),
    }),
    async run(call, { query, topK, currentPath }, timeZone) {
      return recollectionOf(await call("recall", { query, k: topK, current_path: currentPath }), timeZone);
    },
  }),
  route({
    method: "get",
    path: "/agents",
    summary: "List agents; needs a person's key",
    input: z.object({ user_id: user }),
    run: (call) => call("agent.list", {}),
  }),
  route({
    method: "post",
    path: "/agents/register",
    summary: "Issue an agent's key, or rotate it; needs a person's key",
    input: z.object({
      user_id: user,
      agent_id: z.string(),
      description: z.string().optional(),
      can_read: z.array(z.string()).optional(),
      can_write: z.array(z.enum(VISIBILITIES)).optional(),
    }),
    run: (call, { user_id: _, ...asked }) => call("agent.add", asked),
  }),
  route({
    method: "post",
    path: "/agents/revoke",
    summary: "Revoke an agent's key; needs a person's key",
    input: z.object({ user_id: user, agent_id: z.string() }),
    run: async (call, { agent_id }) => ({ revoked: true, ...(await call("agent.revoke", { agent_id })) }),
  }),
];

export function hasBody({ method }: Pick<Route, "method">): boolean {
  return method === "post" || method === "put";
}

export function yourMemoryRoutes(): Hono<Env> {
  const routes = new Hono<Env>();
  for (const declared of YOURMEMORY_ROUTES) {
    routes.on(declared.method, declared.path, async (context) => {
      const given = { ...(hasBody(declared) ? await bodyOf(context) : context.req.query()), ...context.req.param() };
      refuseOtherUser(context, given);
      const checked = validate(declared.input, given);
      return replyWith(context, await declared.run(context.var.call, checked, context.var.timeZone), given, checked);
    });
  }
  return routes;
}

/** A program that names a user with each request would otherwise pour all its users' memories into one. */
function refuseOtherUser(context: RequestContext, { userId, user_id }: Record<string, unknown>): void {
  const { user } = context.var;
  if ([userId, user_id].every((named) => !named || userName(String(named)) === user)) return;
  throw new MemoryError(
    "forbidden",
    `Cannot act for another user: this key belongs to ${user}. Leave the user out, or send their key.`,
  );
}
