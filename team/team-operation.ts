import type * as z from "zod";
import type { Context, Operation } from "../core/operation.ts";

/** `home` is where this machine keeps its connections. */
export type TeamContext = Context & { home: string };

export function teamOperation<Schema extends z.ZodType, Result>(
  declared: Operation<Schema, Result, TeamContext>,
): Operation<Schema, Result, TeamContext> {
  return declared;
}
