/** The normal quantile that leaves 2.5% in each tail. */
const Z_95 = 1.959964;

export interface Interval {
  readonly low: number;
  readonly high: number;
}

/** Wilson's 95% interval for a proportion. It stays honest near 0 and 1; with no trials it is all of 0 to 1. */
export function wilson(successes: number, total: number): Interval {
  if (total === 0) return { low: 0, high: 1 };
  const share = successes / total;
  const prior = Z_95 ** 2 / total;
  const centre = (share + prior / 2) / (1 + prior);
  const margin = (Z_95 * Math.sqrt((share * (1 - share) + prior / 4) / total)) / (1 + prior);
  return { low: successes === 0 ? 0 : centre - margin, high: successes === total ? 1 : centre + margin };
}

export interface Paired {
  /** How many pairs there are. */
  readonly questions: number;
  readonly better: number;
  readonly worse: number;
  /** The chance of a split this uneven, either way, if the two sides were alike. */
  readonly p: number;
}

/** The exact two-sided sign test on paired scores. With scores of 0 and 1 it is McNemar's exact test. */
export function signTest(pairs: readonly (readonly [before: number, after: number])[]): Paired {
  const better = pairs.filter(([before, after]) => after > before).length;
  const worse = pairs.filter(([before, after]) => after < before).length;
  const total = better + worse;
  // In logarithms, since 2 to the power of a thousand pairs is no number.
  let logChance = -total * Math.LN2;
  let tail = 0;
  for (let count = 0; count <= Math.min(better, worse); count++) {
    tail += Math.exp(logChance);
    logChance += Math.log((total - count) / (count + 1));
  }
  return { questions: pairs.length, better, worse, p: Math.min(1, 2 * tail) };
}

/** Undefined for no values. */
export function mean(values: readonly number[]): number | undefined {
  return values.length === 0 ? undefined : values.reduce((sum, value) => sum + value, 0) / values.length;
}
