/**
 * A lesson's ref is `lesson:FAILURE:FORM`, two hashes. FAILURE is the same whenever one command meets one error, which
 * is how the error is known when it comes again, and how sessions are counted. FORM is the command that failed, by which
 * the lesson is retired once that works.
 */
import { sha256 } from "../../hashes.ts";
import type { Memory } from "../../model/memory.ts";
import type { Outcome } from "../events.ts";
import { alike, type Step, stepsOf } from "./command-line.ts";

type Fault = NonNullable<Outcome["error"]>;

/** For a lesson whose command was right, and that is therefore never retired. */
export const ANY_FORM = "mended";

const hash = (...parts: readonly string[]): string => sha256(parts.join(" ")).slice(0, 12);

/** The words of a step that its error quotes, such as a flag that the program does not know. */
export function blamedIn({ program, words }: Step, { line }: Fault): string[] {
  const quoted = new Set(alike(line).split(/[\s'"`‘’:,()]+/));
  const isQuoted = (word: string): boolean => quoted.has(word.replace(/^glob:/, "")) || quoted.has(word.split("=")[0]);
  return words.filter((word) => word !== program && isQuoted(word));
}

export function failureKey(step: Step, error: Fault): string {
  if (error.sort === "missing") return hash("missing", step.program);
  const operands = step.words.filter((word) => !/^-|^\w+=/.test(word)).slice(1);
  // An error that quotes its cause is particular enough. "Not found" needs more of the command.
  const head = operands.slice(0, blamedIn(step, error).length > 0 ? 1 : 2);
  // An error that we know nothing of is the same whichever name it quotes.
  const line = error.sort === "other" ? error.line.replace(/(?<!\w)'[^']*(?:'.*|$)/, "") : error.line;
  return hash(step.program, ...head, alike(line).toLowerCase());
}

export function formKey(step: Step, error?: Fault): string {
  return error?.sort === "missing" ? hash(step.program) : hash(...step.words);
}

/** The forms that a command shows to work: each step that it vouches for, and that step's program if it is on the path. */
export function formsThatWorked({ command, failed, error }: Outcome): string[] {
  if (failed || error) return [];
  const steps = stepsOf(command).filter(({ decides }) => decides);
  return steps.flatMap((step) => [formKey(step), ...(step.words[0] === step.program ? [hash(step.program)] : [])]);
}

/** Any of a line's steps may be the one that failed. */
export function failureKeysOf({ command, error }: Pick<Outcome, "command" | "error">): string[] {
  return !error || error.sort === "code"
    ? []
    : suspectsOf(stepsOf(command), error).map((step) => failureKey(step, error));
}

function namedBy(steps: readonly Step[], error: Fault): Step[] {
  const named = new Set(error.line.split(/[\s'"`‘’:,()]+/));
  if (error.sort === "missing") return steps.filter(({ program }) => named.has(program));
  return steps.filter((step) => blamedIn(step, error).length > 0 || error.line.startsWith(`${step.program}:`));
}

/** The steps that an error names, else all of them. */
export function suspectsOf(steps: readonly Step[], error: Fault): Step[] {
  const named = namedBy(steps, error);
  return named.length > 0 || error.sort === "missing" ? named : [...steps];
}

/** `tool --wrong 2>&1 | tail` ends well, though the tool did not run. A search that merely prints an error's words did. */
export function failedBehindPipe(command: string, error: Fault): boolean {
  const isCulprit = (step: Step): boolean =>
    !step.decides &&
    !step.isTry &&
    (error.sort === "missing" || blamedIn(step, error).some((word) => word.startsWith("-")));
  return (error.sort === "missing" || error.sort === "usage") && namedBy(stepsOf(command), error).some(isCulprit);
}

export function lessonRef(failure: string, form: string): string {
  return `lesson:${failure}:${form}`;
}

/** A lesson that somebody wrote has neither. */
export function keysOf({ ref }: Pick<Memory, "ref">): { failure?: string; form?: string } {
  const [, failure, form] = /^lesson:(\w+):(\w+)$/.exec(ref ?? "") ?? [];
  return { failure, form };
}
