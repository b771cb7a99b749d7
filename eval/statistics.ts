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
