import { mkdirSync, rmSync } from "node:fs";
import { dirname } from "node:path";
import type { Agent } from "./agents/agent.ts";
import type { Journal } from "./journal.ts";
import { type Subject, windowEnvironment, workFolder } from "./memory/subject.ts";
import type { Plan } from "./plan.ts";
import type { Question, Section, Suite } from "./suite.ts";
import { ARMS, type Arm, type Rig, runTrial, type Trial } from "./trial.ts";

/** So many errors in a row in one arm mean that the agent is down or out of quota. Going on would only add more. */
const MOST_ERRORS_IN_A_ROW = 3;

export interface Experiment {
  readonly plan: Plan;
  readonly suite: Suite;
  readonly agent: Agent;
  readonly subject: Subject;
  readonly journal: Journal;
  /** A folder for the throwaway stores. */
  readonly scratch: string;
}

export interface Step {
  readonly question: Question;
  readonly repeat: number;
  readonly arm: Arm;
}

/** The arms take turns, so that a service which changes during the run touches both alike. */
export function stepsOf({ questions }: Section): Step[] {
  return questions.flatMap((question) =>
    Array.from({ length: question.repeats }, (_, at) => ARMS.map((arm) => ({ question, repeat: at + 1, arm }))).flat(),
  );
}

/** What was never run, or ended in an error. */
export function pendingIn(section: Section, journal: Journal): Step[] {
  return stepsOf(section).filter(
    ({ question: { id }, ...step }) => (journal.outcomeOf({ id, ...step }) ?? "error") === "error",
  );
}

/** The two arms for one section. They share everything but the store. */
export function rigsOf({ agent, subject, scratch, plan: { via } }: Experiment, section: number): Record<Arm, Rig> {
  const env = windowEnvironment(scratch);
  const name = `store-${section + 1}`;
  const store = subject.store(name);
  return {
    control: { agent, via, folder: workFolder(scratch, "control"), env: { ...env, MEMORY_USER: "control" } },
    memory: { agent, via, folder: store.folder, env: { ...env, MEMORY_USER: name }, store },
  };
}

/** Runs the trials that the journal lacks, and yields each once it is recorded. It gives up when an arm keeps failing. */
export async function* runExperiment(
  experiment: Experiment,
  seconds: number,
  interrupt: AbortSignal,
): AsyncGenerator<Trial> {
  const { suite, journal } = experiment;
  const errorsInARow: Record<Arm, number> = { control: 0, memory: 0 };
  for (const [at, section] of suite.sections.entries()) {
    const steps = pendingIn(section, journal);
    if (steps.length === 0) continue;
    const rigs = rigsOf(experiment, at);
    for (const arm of ARMS) mkdirSync(rigs[arm].folder, { recursive: true });
    await rigs.memory.store?.fill(section.contents, interrupt);
    for (const { question, repeat, arm } of steps) {
      interrupt.throwIfAborted();
      // Second tries do not count, or a question that always fails would stop every resumed run at the same place.
      const weight = journal.outcomeOf({ id: question.id, repeat, arm }) === undefined ? 1 : 0;
      const trial = await runTrial(rigs[arm], question, { repeat, seconds, interrupt });
      journal.add(trial);
      yield trial;
      errorsInARow[arm] = trial.outcome === "error" ? errorsInARow[arm] + weight : 0;
      if (errorsInARow[arm] === MOST_ERRORS_IN_A_ROW) return;
    }
    for (const arm of ARMS) rmSync(dirname(rigs[arm].folder), { recursive: true, force: true });
  }
}
