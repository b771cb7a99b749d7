import { type Interval, wilson } from "../../eval/statistics.ts";
import type { Ask, Options, Question } from "./dataset.ts";
import { within } from "./measures.ts";
import type { Protocol } from "./suites.ts";

export interface Outcome {
  readonly type: string;
  readonly tuned: boolean;
  readonly characters: number;
  readonly scores: Record<string, number | undefined>;
}

/** One protocol's outcomes, by the system that was asked. */
export type Tally = Record<string, Outcome[]>;

export const OURS = "memory";
export const BASELINE = "plain BM25";

export interface Figure extends Interval {
  readonly mean: number;
  readonly count: number;
}

export async function outcomesOf(
  protocol: Protocol,
  questions: readonly Question[],
  ask: Ask,
  options: Partial<Options> = {},
): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const question of questions.filter(protocol.asks ?? Boolean)) {
    const returned = await ask(question, { ...protocol.options, ...options });
    const results = within(protocol.characters ?? Number.POSITIVE_INFINITY, returned);
    const scores = Object.entries(protocol.measures).map(([name, measure]) => [name, measure(question, results)]);
    outcomes.push({
      type: question.type,
      tuned: question.tuned,
      characters: results.reduce((sum, { content }) => sum + content.length, 0),
      scores: Object.fromEntries(scores),
    });
  }
  return outcomes;
}

/** The mean with Wilson's 95% interval, which errs on the wide side for scores between 0 and 1. */
export function figureOf(outcomes: readonly Outcome[], measure: string): Figure {
  const scores = outcomes.flatMap(({ scores }) => scores[measure] ?? []);
  const sum = scores.reduce((total, score) => total + score, 0);
  return { mean: sum / scores.length, count: scores.length, ...wilson(sum, scores.length) };
}

export function percent(share: number): string {
  return Number.isNaN(share) ? "" : (100 * share).toFixed(1);
}
