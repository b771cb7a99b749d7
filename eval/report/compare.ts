import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { MemoryError } from "../../core/errors.ts";
import { readDocument } from "../read-document.ts";
import type { Paired } from "../statistics.ts";
import { ARMS } from "../trial.ts";
import { REPORT_FORMAT } from "./report.ts";
import { pairedTest, type Score, scoreOf, sharesOf } from "./scores.ts";

/** Sums of shares differ by less than this when they are equal. */
const ROUNDING = 1e-9;

const saved = z.object({
  format: z.literal(REPORT_FORMAT),
  agent: z.string(),
  trials: z.array(
    z.object({
      id: z.string(),
      arm: z.enum(ARMS),
      outcome: z.enum(["right", "wrong", "error"]),
      question: z.string(),
      miss: z.object({ stage: z.string(), detail: z.string() }).optional(),
    }),
  ),
});
export type SavedReport = z.output<typeof saved>;

export interface Change {
  id: string;
  question: string;
  before: number;
  after: number;
  /** Why it is now missed. */
  miss?: { stage: string; detail: string };
}

export interface Comparison {
  regression: boolean;
  /** The arm with memory, on the questions that both runs answered. */
  before: Score;
  after: Score;
  paired: Paired;
  /** Those that got worse come first. */
  changes: Change[];
  warnings: string[];
}

/** From a run's folder, or from its report.json. */
export function readReport(path: string): SavedReport {
  const inside = join(path, "report.json");
  return readDocument(existsSync(inside) ? inside : path, "Give a run's folder, or its report.json.", (document) => {
    const { data } = saved.safeParse(document);
    if (!data) throw new Error("it is not a report of `memory eval`");
    return data;
  });
}

/** It is a regression when the share of right answers with memory falls by more than `tolerance`. */
export function compare(earlier: SavedReport, later: SavedReport, tolerance: number): Comparison {
  const [was, is] = [earlier, later].map(({ trials }) => sharesOf(trials, "memory"));
  const shared = new Set(was.keys()).intersection(is);
  if (shared.size === 0) {
    throw new MemoryError(
      "refused",
      "Cannot compare: no question was answered in both runs. Run the same questions twice.",
    );
  }
  const [before, after] = [earlier, later].map(({ trials }) =>
    scoreOf(
      trials.filter(({ id }) => shared.has(id)),
      "memory",
    ),
  );
  const changes = [...Map.groupBy(later.trials, ({ id }) => id)]
    .filter(([id]) => shared.has(id) && was.get(id) !== is.get(id))
    .map(([id, trials]): Change => {
      const miss = trials.find((trial) => trial.miss)?.miss;
      return { id, question: trials[0].question, before: was.get(id) ?? 0, after: is.get(id) ?? 0, miss };
    });
  const unshared = was.size + is.size - 2 * shared.size;
  return {
    regression: (before.accuracy ?? 0) - (after.accuracy ?? 0) > tolerance + ROUNDING,
    before,
    after,
    paired: pairedTest(was, is),
    changes: changes.sort((a, b) => a.after - a.before - (b.after - b.before)),
    warnings: [
      ...(earlier.agent === later.agent ? [] : [`The agents differ: ${earlier.agent}, then ${later.agent}.`]),
      ...(unshared === 0 ? [] : [`Questions that only one run answered are left out: ${unshared}.`]),
    ],
  };
}
