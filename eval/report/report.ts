import { type Experiment, stepsOf } from "../experiment.ts";
import { MISS_STAGES, type MissStage } from "../miss.ts";
import { agentName, type Plan, recallOf } from "../plan.ts";
import { mean, type Paired } from "../statistics.ts";
import type { Arm, Trial } from "../trial.ts";
import { pairedTest, type Score, scoreOf, sharesOf } from "./scores.ts";

export const REPORT_FORMAT = "memory-eval";

/** Means for one question. Null where the agent does not tell. */
export type Cost = Record<"ms" | "input_tokens" | "output_tokens" | "injected_tokens", number | null>;

export interface Report {
  format: typeof REPORT_FORMAT;
  version: 1;
  title: string;
  agent: string;
  memory: string;
  plan: Plan;
  started_at: string;
  /** Trials that have no answer yet, through an error or an interruption. */
  unfinished: number;
  arms: Record<Arm, Score & Cost>;
  /** With memory against without, question by question. */
  paired: Paired;
  /** For debugging: how often the evidence was among the top results. */
  hit_at_k: { k: number; hits: number; total: number } | null;
  /** The wrong answers of the arm with memory, by their first broken link. */
  misses: Record<MissStage, number>;
  groups: ({ name: string } & Record<Arm, Score>)[];
  limits: string[];
  trials: Trial[];
}

function armOf(trials: readonly Trial[], arm: Arm): Score & Cost {
  const own = trials.filter((trial) => trial.arm === arm);
  const meanOf = (field: keyof Cost): number | null => mean(own.flatMap((trial) => trial[field] ?? [])) ?? null;
  return {
    ...scoreOf(trials, arm),
    ms: meanOf("ms"),
    input_tokens: meanOf("input_tokens"),
    output_tokens: meanOf("output_tokens"),
    injected_tokens: meanOf("injected_tokens"),
  };
}

function groupsOf(trials: readonly Trial[]): Report["groups"] {
  const groups = Map.groupBy(trials, ({ group }) => group ?? "other");
  if (groups.size < 2) return [];
  return [...groups].map(([name, own]) => ({ name, control: scoreOf(own, "control"), memory: scoreOf(own, "memory") }));
}

function limitsOf(
  { plan, suite, subject, journal: { trials } }: Experiment,
  { low, high }: Score["interval"],
): string[] {
  const questions = sharesOf(trials, "memory").size;
  const isUnobserved = trials.some(({ miss, injected_tokens }) => miss && injected_tokens === undefined);
  return [
    `Sample size: ${questions}. With so many questions the interval with memory is ${Math.round((high - low) * 100)} points wide, and the result holds only for this model and these settings.`,
    ...suite.limits,
    ...subject.limits,
    ...(isUnobserved
      ? ["What this agent's tools gave its model could not be observed, so some misses cannot be traced."]
      : []),
    ...(plan.agent.type === "command"
      ? ["The command's own memory, instruction files and tools are off only if you turned them off."]
      : []),
  ];
}

export function reportOf(experiment: Experiment): Report {
  const { plan, suite, subject, journal } = experiment;
  const { trials } = journal;
  const arms = { control: armOf(trials, "control"), memory: armOf(trials, "memory") };
  const hits = trials.flatMap(({ hit }) => hit ?? []);
  const misses = MISS_STAGES.map((stage) => [stage, trials.filter(({ miss }) => miss?.stage === stage).length]);
  return {
    format: REPORT_FORMAT,
    version: 1,
    title: suite.title,
    agent: agentName(plan.agent),
    memory: subject.name,
    plan,
    started_at: journal.heading.started_at,
    unfinished: suite.sections.flatMap(stepsOf).length - arms.control.graded - arms.memory.graded,
    arms,
    paired: pairedTest(sharesOf(trials, "control"), sharesOf(trials, "memory")),
    hit_at_k: hits.length === 0 ? null : { k: recallOf(plan).k, hits: hits.filter(Boolean).length, total: hits.length },
    misses: Object.fromEntries(misses),
    groups: groupsOf(trials),
    limits: limitsOf(experiment, arms.memory.interval),
    trials,
  };
}
