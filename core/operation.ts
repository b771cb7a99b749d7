import type { z } from "zod";
import type { Actor } from "./access.ts";
import type { Caller } from "./caller.ts";
import type { Engine } from "./engine.ts";
import type { Parts } from "./parts.ts";
import type { Space } from "./space/space.ts";

/** What an operation runs with. */
export interface Context {
  engine: Engine;
  parts: Parts;
  caller: Caller;
  actor: Actor;
  /** The actor's space. */
  space: Space;
  now: number;
  timeZone: string;
}

/** The one declaration that every way in goes through. */
export interface Operation<Schema extends z.ZodType = z.ZodType, Result = unknown, In = Context> {
  /** Completes "Cannot …" in an error. */
  action: string;
  input: Schema;
  run(context: In, input: z.output<Schema>): Promise<Result>;
}

export function operation<Schema extends z.ZodType, Result>(
  declared: Operation<Schema, Result>,
): Operation<Schema, Result> {
  return declared;
}

export type InputOf<Declared extends { input: z.ZodType }> = z.input<Declared["input"]>;
export type ResultOf<Declared extends { run: (...args: never[]) => unknown }> = Awaited<ReturnType<Declared["run"]>>;
