import type { z } from "zod";
import type { Context, Operation } from "../core/operation.ts";
import type { Service } from "./service.ts";

export type OwnerContext = Context & { service: Service };

/** An operation that needs the machine as well as the engine: its files, its models, its database. */
export type OwnerOperation<Schema extends z.ZodType = z.ZodType, Result = unknown> = Operation<
  Schema,
  Result,
  OwnerContext
>;

export function ownerOperation<Schema extends z.ZodType, Result>(
  declared: OwnerOperation<Schema, Result>,
): OwnerOperation<Schema, Result> {
  return declared;
}
