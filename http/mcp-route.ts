import { createMcpHandler } from "@modelcontextprotocol/server";
import { KEYLESS_AGENT } from "../core/access/actor.ts";
import type { Call } from "../daemon/client.ts";
import { createMcpServer } from "../mcp/server.ts";
import type { RequestContext } from "./env.ts";

/** MCP over Streamable HTTP, with no sessions, so any replica can serve any request. */
export function serveMcp({ req, var: { call, timeZone } }: RequestContext): Promise<Response> {
  // A model is at the other end, even when the key is a person's.
  const asAgent: Call = (name, input, caller) => call(name, input, { ...caller, agent: KEYLESS_AGENT });
  return createMcpHandler(() =>
    createMcpServer({ where: "remote", connect: async () => ({ call: asAgent, timeZone }) }),
  ).fetch(req.raw);
}
