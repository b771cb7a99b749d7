import { type Interval, mean, type Paired, signTest, wilson } from "../statistics.ts";
import type { Arm, Trial } from "../trial.ts";

type Graded = Pick<Trial, "id" | "arm" | "outcome">;

export interface Score {
  right: number;
  /** Trials that got an answer. */
  graded: number;
  errors: number;
  /** The mean, over questions, of the share of a question's repeats that was right. Null when none got an answer. */
  accuracy: number | null;
  /** 95%. It counts questions and not trials: asking again is not new evidence about other questions. */
  interval: Interval;
}

/** For each question that got an answer in an arm, the share of its repeats that was right. */
export function sharesOf(trials: readonly Graded[], arm: Arm): Map<string, number> {
  const graded = trials.filter((trial) => trial.arm === arm && trial.outcome !== "error");
  const shares = [...Map.groupBy(graded, ({ id }) => id)].map(([id, repeats]): [string, number] => [
    id,
    repeats.filter(({ outcome }) => outcome === "right").length / repeats.length,
  ]);
  return new Map(shares);
}

export function scoreOf(trials: readonly Graded[], arm: Arm): Score {
  const count = (outcome: Trial["outcome"]): number =>
    trials.filter((trial) => trial.arm === arm && trial.outcome === outcome).length;
  const shares = [...sharesOf(trials, arm).values()];
  const accuracy = mean(shares) ?? null;
  return {
    right: count("right"),
    graded: count("right") + count("wrong"),
    errors: count("error"),
    accuracy,
    interval: wilson((accuracy ?? 0) * shares.length, shares.length),
  };
}

/** Tests the questions that both sides answered. */
export function pairedTest(before: ReadonlyMap<string, number>, after: ReadonlyMap<string, number>): Paired {
  return signTest(
    [...before].flatMap(([id, share]): [number, number][] => {
      const other = after.get(id);
      return other === undefined ? [] : [[share, other]];
    }),
  );
}
