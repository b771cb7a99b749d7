/**
 * Learns from a command that failed and what came just after it. There are two sorts of lesson:
 *
 *     `gh pr diff 104 --stat` failed: unknown flag: --stat        another form of the command worked
 *     `npm test` failed: Cannot find module 'zod'                 the same one worked after `npm install`
 *
 * A command that fails on the code at hand, as a test or a linter does, teaches nothing about the command.
 */
import { wordSet } from "../../language/word-set.ts";
import type { Outcome } from "../events.ts";
import { type Step, stepsOf } from "./command-line.ts";
import { ANY_FORM, blamedIn, failureKey, formKey, lessonRef, suspectsOf } from "./lesson-keys.ts";

/** How many commands after a failure may still be its fix. */
const WINDOW = 8;

/** They look at or move files, or steer the shell. They fail when a guess at a path is wrong, and they mend nothing. */
const PLUMBING =
  wordSet(`ls ll cat head tail less grep egrep rg find fd wc stat file tree pwd cd echo printf test [ [[ true false sleep
  which type sort uniq cut tr awk sed jq diff cmp du df ps lsof xargs tee rm cp mv for do done if then else fi while read`);
const LOOKS_AT_GIT = /^git (?:status|diff|log|show|branch|remote|add|rev-parse|ls-files)\b/;
const SETTINGS_FILE =
  /(?:^|\/)(?:\.env[\w.]*|\.\w+rc|Dockerfile|Makefile|go\.mod|[\w.-]*config\.\w+|[\w.-]+\.(?:toml|ya?ml|ini|cfg|conf|json|properties))$/;

export interface Lesson {
  readonly ref: string;
  readonly text: string;
  readonly failure: Outcome;
}

interface Failure {
  readonly outcome: Outcome;
  readonly error: NonNullable<Outcome["error"]>;
  readonly steps: readonly Step[];
  readonly suspects: readonly Step[];
  /** What was run and edited since. */
  readonly commands: Outcome[];
  readonly edits: Set<string>;
}

export class Learner {
  #open: Failure[] = [];

  edited(path: string): void {
    for (const { edits } of this.#open) edits.add(path);
  }

  ran(outcome: Outcome): Lesson[] {
    const steps = stepsOf(outcome.command);
    const lessons: Lesson[] = [];
    this.#open = this.#open.filter((failure) => {
      // Tests that ran and failed show that the command itself was right.
      const gotPast = outcome.error ? outcome.error.sort === "code" && failure.error.sort !== "other" : !outcome.failed;
      const verdict = gotPast ? judge(failure, outcome, steps) : undefined;
      const isOver = verdict !== undefined || failure.commands.push(outcome) >= WINDOW;
      if (isOver) lessons.push(...(verdict ?? unmended(failure)));
      return !isOver;
    });
    const { error } = outcome;
    if (outcome.failed && error && error.sort !== "code") {
      const suspects = suspectsOf(steps, error).filter((step) => canTeach(step, error));
      if (suspects.length > 0) this.#open.push({ outcome, error, steps, suspects, commands: [], edits: new Set() });
    }
    return lessons;
  }

  end(): Lesson[] {
    return this.#open.splice(0).flatMap(unmended);
  }
}

function canTeach({ program }: Step, { sort, line }: Failure["error"]): boolean {
  if (sort === "missing") return true;
  if (PLUMBING.has(program)) return sort === "usage" && !/no matches found/.test(line);
  // Git's own complaints are about the state that the repository was in that minute.
  return sort === "usage" || program !== "git" || !/^(?:fatal|error|!|to )/i.test(line);
}

/** Undefined while a command that worked says nothing about the failure. */
function judge(failure: Failure, worked: Outcome, steps: readonly Step[]): Lesson[] | undefined {
  const { error, suspects, edits } = failure;
  const again = suspects.filter((step) => steps.some((other) => formKey(other) === formKey(step) && other.decides));
  if (again.length === suspects.length) return mended(failure, again[again.length - 1], steps, worked);
  // After an edit, another command's success may be the edit's doing.
  if (edits.size > 0 && error.sort !== "usage" && error.sort !== "missing") return undefined;
  const isNext =
    failure.commands.length === 0 &&
    error.sort === "usage" &&
    suspects.every((step) => blamedIn(step, error).length === 0);
  const replaces = (other: Step, step: Step): boolean =>
    !other.isTry && (isOtherForm(step, other, error) || (isNext && isOtherWay(step, other)));
  const step = suspects.find((each) => !again.includes(each) && steps.some((other) => replaces(other, each)));
  return step && [lesson(failure, step, formKey(step, error), `What worked: \`${worked.command}\``)];
}

/** The same command has worked. Whatever was done in between mended it, if that is one plain thing. */
function mended(failure: Failure, step: Step, steps: readonly Step[], worked: Outcome): Lesson[] {
  // A wrong id is the same form as a right one.
  if (failure.error.sort === "usage" && !worked.command.includes(failure.outcome.command)) return [];
  const known = new Set(failure.steps.map((each) => formKey(each)));
  const acts = (each: Step): boolean =>
    !known.has(formKey(each)) && !PLUMBING.has(each.program) && !LOOKS_AT_GIT.test(each.words.join(" "));
  const before = steps.slice(
    0,
    steps.findIndex((each) => formKey(each) === formKey(step)),
  );
  const isPrepared = before.some((each) => acts(each) || (each.program === "cd" && !known.has(formKey(each))));
  const fixes = failure.commands.filter(({ failed, command }) => !failed && stepsOf(command).some(acts));
  const edits = [...failure.edits];
  const learnt = (fix: string): Lesson[] => [lesson(failure, step, ANY_FORM, fix)];
  if (edits.some((path) => !SETTINGS_FILE.test(path)) || fixes.length + edits.length > 2) return [];
  const done = [...edits.map((path) => `editing ${path}`), ...fixes.map(({ command }) => `\`${command}\``)];
  if (done.length > 0) return learnt(`It worked after ${done.join(" and ")}`);
  return isPrepared ? learnt(`What worked: \`${worked.command}\``) : [];
}

/** That a program is not there is worth knowing even when nothing took its place. */
function unmended(failure: Failure): Lesson[] {
  const { error, suspects } = failure;
  const [step] = suspects;
  return error.sort === "missing"
    ? [lesson(failure, step, formKey(step, error), `\`${step.program}\` is not on the path here.`)]
    : [];
}

function isOtherForm(failed: Step, worked: Step, error: Failure["error"]): boolean {
  const [before, after] = [failed.words, worked.words];
  if (formKey(failed) === formKey(worked) || (PLUMBING.has(worked.program) && worked.program !== failed.program))
    return false;
  // The same words behind a variable, a runner or a full path: `uv run pytest`, `/opt/bin/docker ps`.
  if (before.every((word) => after.some((other) => other === word || other.endsWith(`/${word}`)))) return true;
  if (failed.program !== worked.program) return before.length > 1 && overlap(before.slice(1), after.slice(1)) >= 0.5;
  if (error.sort === "missing") return worked.decides && after[0] !== before[0];
  const blamed = blamedIn(failed, error);
  // The fault may lie in a long argument, which is not kept.
  if (blamed.length === 0 && error.sort !== "usage" && before.includes("…")) return false;
  if (blamed.length > 0 && blamed.every((word) => after.includes(word))) return false;
  return (
    overlap(
      before.filter((word) => !blamed.includes(word)),
      after,
    ) >= (error.sort === "usage" ? 0.5 : 0.6)
  );
}

/** One program is handed its long text in another way: `tool comment --body "…"` for `tool api -f body="…"`. */
function isOtherWay(failed: Step, worked: Step): boolean {
  const [before, after] = [failed, worked].map(({ words }) => /(\w+)[= ]…/.exec(words.join(" "))?.[1]);
  return failed.program === worked.program && before !== undefined && before === after;
}

function overlap(one: readonly string[], other: readonly string[]): number {
  const [a, b] = [new Set(one), new Set(other)];
  return a.intersection(b).size / a.union(b).size;
}

function lesson({ outcome, error }: Failure, step: Step, form: string, fix: string): Lesson {
  return {
    ref: lessonRef(failureKey(step, error), form),
    text: `\`${outcome.command}\` failed: ${error.line}\n${fix}`,
    failure: outcome,
  };
}
