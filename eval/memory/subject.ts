import { join } from "node:path";
import type { Trace } from "../../core/why/chain.ts";
import type { Contents, Question } from "../suite.ts";
import type { Wiring } from "../wiring.ts";

/** A question is asked with `read`, so that its answer is not captured and handed to the next. */
export type Access = "read" | "write";

/** A recall that a model made. */
export interface Search {
  readonly query: string;
  readonly k: number;
  readonly budget: number;
}

/** A throwaway store. Making one touches nothing until it is filled. */
export interface TestStore {
  /** Where its agent works. */
  readonly folder: string;
  fill(contents: Contents, signal: AbortSignal): Promise<void>;
  wiring(access: Access): Wiring;
  /** One explicit recall, as text for a model. */
  recall?(question: Question): Promise<string>;
  /** The stored texts that answer a question. */
  evidence(question: Question): readonly string[];
  /** Only our own memory can be looked into. Without `search`, the question itself is recalled, as the plan says. */
  trace?(question: Question, search?: Search): Promise<Trace>;
}

/** The memory under test. */
export interface Subject extends AsyncDisposable {
  readonly name: string;
  /** What its result cannot show. */
  readonly limits: readonly string[];
  store(name: string): TestStore;
}

/** Every window's folder has the same name, since a client shows it to its model. */
export function workFolder(scratch: string, name: string): string {
  return join(scratch, name, "project");
}

/** Where our throwaway stores are. */
export function scratchHome(scratch: string): string {
  return join(scratch, "home");
}

/** The person's environment, with none of the variables that would lead a window to their real store. */
export function windowEnvironment(scratch: string): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(([name]) => !/^(YOUR)?MEMORY_/i.test(name));
  return { ...Object.fromEntries(inherited), MEMORY_HOME: scratchHome(scratch) };
}
