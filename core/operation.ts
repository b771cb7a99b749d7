import type { z } from "zod";
import type { Actor } from "./access/actor.ts";
import type { Caller } from "./model/caller.ts";
import type { Ports } from "./ports/ports.ts";
import type { Space } from "./space/space.ts";

/** What an operation may ask of the engine that runs it. */
export interface Runner {
  /** For work in another space, or as somebody else. */
  contextOf(actor: Actor, caller: Caller): Context;
  /** Lets work go on after the reply. Its failure becomes a notice. */
  afterReply(action: string, work: Promise<unknown>): void;
}

/** What an operation runs with. */
export interface Context {
  engine: Runner;
  ports: Ports;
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
