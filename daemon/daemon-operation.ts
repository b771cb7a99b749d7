import type { z } from "zod";
import type { Context, Operation } from "../core/operation.ts";
import type { Service } from "./service.ts";

export type DaemonContext = Context & { service: Service; home: string };

/** An operation that needs the machine as well as the engine: its files, its models, its database. */
export type DaemonOperation<Schema extends z.ZodType = z.ZodType, Result = unknown> = Operation<
  Schema,
  Result,
  DaemonContext
>;

export function daemonOperation<Schema extends z.ZodType, Result>(
  declared: DaemonOperation<Schema, Result>,
): DaemonOperation<Schema, Result> {
  return declared;
}
