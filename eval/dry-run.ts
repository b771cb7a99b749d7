import { type Experiment, pendingIn, rigsOf } from "./experiment.ts";
import { questionsOf } from "./suite.ts";
import { type Arm, type Rig, windowsOf } from "./trial.ts";

export interface DryRun {
  dry_run: true;
  questions: number;
  /** Those still to be run. */
  trials: number;
  /** Prompts that will be sent. A model that calls tools makes more requests for each. */
  model_calls: number;
  /** What each arm runs for the first question. */
  commands: Record<Arm, string[]>;
}

/** What an experiment would do. Nothing is started or written. */
export function dryRun(experiment: Experiment): DryRun {
  const { suite, journal, agent } = experiment;
  const steps = suite.sections.flatMap((section) => pendingIn(section, journal));
  const questions = questionsOf(suite);
  const commandsOf = (rig: Rig): string[] => {
    const { telling, asking } = windowsOf(rig, questions[0]);
    const context = rig.store && rig.via === "recall" ? "(what recall returns)" : "";
    return [...(telling ? agent.describe(telling) : []), ...agent.describe({ ...asking, context })];
  };
  const { control, memory } = rigsOf(experiment, 0);
  return {
    dry_run: true,
    questions: questions.length,
    trials: steps.length,
    model_calls: steps.length + steps.filter(({ question }) => question.told !== undefined).length,
    commands: { control: commandsOf(control), memory: commandsOf(memory) },
  };
}
