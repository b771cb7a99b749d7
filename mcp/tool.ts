import type { ToolAnnotations } from "@modelcontextprotocol/server";
import type * as z from "zod";
import type { Call } from "../daemon/client.ts";
import type { Peer } from "./peer.ts";

/** How a transport reaches the store. */
export interface Connection {
  call: Call;
  /** The person's. */
  timeZone: string;
  /** No project is known, and the model could name one with `folder`. */
  needsFolder?: boolean;
}

/** Its `call` already carries the project, and the user or key that the arguments name. */
export interface ToolContext extends Connection {
  peer: Peer;
}

/** A tool translates its arguments and its result. The operation that it calls does the checking and the deciding. */
export interface Tool<Shape extends z.ZodRawShape = z.ZodRawShape> {
  description: string;
  input: z.ZodObject<Shape>;
  annotations: ToolAnnotations;
  /** Its result depends on the project, so the client is asked where it is working. */
  isScoped?: true;
  meta?: Record<string, unknown>;
  run(context: ToolContext, args: z.output<z.ZodObject<Shape>>): Promise<object>;
}

export function tool<Shape extends z.ZodRawShape>(declared: Tool<Shape>): Tool<Shape> {
  return declared;
}
