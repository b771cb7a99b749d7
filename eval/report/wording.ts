import type { Way } from "../plan.ts";
import type { Paired } from "../statistics.ts";
import type { Arm } from "../trial.ts";
import type { Cost, Report } from "./report.ts";
import type { Score } from "./scores.ts";

const SIGNIFICANT = 0.05;

export const ARM_TITLES: Record<Arm, string> = { control: "Without memory", memory: "With memory" };

const WAY_TITLES: Record<Way, string> = {
  hooks: "through its hooks",
  tools: "through its tools",
  both: "through its hooks and tools",
  recall: "with one recall in each prompt",
};

export function percent(share: number | null): string {
  return share === null ? "–" : `${(share * 100).toFixed(1).replace(/\.0$/, "")}%`;
}

export function tally({ right, graded }: Score): string {
  return `${right}/${graded}`;
}

export function range({ interval }: Score): string {
  return `${percent(interval.low)} to ${percent(interval.high)}`;
}

export function setting({ agent, memory, plan }: Report): string {
  const seed = plan.test.type === "cross-window" ? `, seed ${plan.test.seed}` : "";
  return `${agent} and ${memory}, ${WAY_TITLES[plan.via]}${seed}`;
}

export function verdict({ paired: { questions, better, worse, p }, arms }: Pick<Report, "paired" | "arms">): string {
  if (questions === 0) return "No question was answered in both arms.";
  if (p < SIGNIFICANT) return better > worse ? "The memory helps." : "The memory does harm.";
  const seen = `${tally(arms.memory)} right with memory and ${tally(arms.control)} without`;
  if (better === worse) return `${seen}: this run does not show a difference.`;
  const pairs = questions === 1 ? "1 pair is" : `${questions} pairs are`;
  // However they fall, fewer than six pairs cannot pass the test.
  return `${seen}, but ${pairs} too few to be sure${questions < 6 ? "" : " of a difference of this size"}.`;
}

export function pairing({ questions, better, worse, p }: Paired): string {
  const chance = p < 0.001 ? "p < 0.001" : `p = ${p.toFixed(3)}`;
  return `Better on ${better} and worse on ${worse} of ${questions} paired ${questions === 1 ? "question" : "questions"} (sign test, ${chance}).`;
}

export function unfinishedNote({ unfinished, arms }: Report): string | undefined {
  const errors = arms.control.errors + arms.memory.errors;
  if (unfinished === 0) return undefined;
  return `Unfinished trials: ${unfinished}, of which ${errors} ended in an error. They count on neither side.`;
}

export function hitNote({ hit_at_k }: Report): string | undefined {
  if (!hit_at_k) return undefined;
  const { k, hits, total } = hit_at_k;
  return `For debugging, hit@${k} is ${hits}/${total} (${percent(hits / total)}): the evidence was among the results.`;
}

const tokens = (count: number): string => Math.round(count).toLocaleString("en");
const COSTS: [field: keyof Cost, title: string, format: (value: number) => string][] = [
  ["input_tokens", "Input tokens", tokens],
  ["injected_tokens", "Tokens from memory (estimate)", tokens],
  ["output_tokens", "Output tokens", tokens],
  ["ms", "Time", (ms) => `${(ms / 1000).toFixed(2)} s`],
];

/** What a question costs on average: a title, then a cell for each of the two sides. */
export function costRows(one: Cost, other: Cost): string[][] {
  return COSTS.filter(([field]) => one[field] !== null || other[field] !== null).map(([field, title, format]) => [
    title,
    ...[one[field], other[field]].map((value) => (value === null ? "–" : format(value))),
  ]);
}
