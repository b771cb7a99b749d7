import type { Server, ToolAnnotations } from "@modelcontextprotocol/server";
import * as z from "zod";
import type { Call } from "../daemon/client.ts";

/** How a transport reaches the store. */
export interface Connection {
  call: Call;
  /** The person's. */
  timeZone: string;
}

/** Its `call` already carries the project, and the user or key that the arguments name. */
export interface ToolContext extends Connection {
  server: Server;
}

/** A tool translates its arguments and its result. The operation that it calls does the checking and the deciding. */
export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  description: string;
  input: z.ZodObject<Shape>;
  annotations: ToolAnnotations;
  meta?: Record<string, unknown>;
  run(context: ToolContext, args: z.output<z.ZodObject<Shape>>): Promise<object>;
}

export function tool<Shape extends z.ZodRawShape>(declared: Tool<Shape>): Tool<Shape> {
  return declared;
}

/** Every tool takes these. */
export const identity = {
  user_id: z.string().optional().describe("Omit for the current user."),
  api_key: z.string().optional().describe("An agent's ym_ key, if you have one."),
};
