/**
 * Fits the weights of a linear score so that right candidates outscore wrong ones: a softmax over each question's
 * candidates, by Newton's method. With this loss a score reads as log-odds.
 */

export interface Example {
  /** A row of features for each candidate, end to end. */
  readonly rows: Float32Array;
  /** The positions of the right candidates, any of which will do. */
  readonly right: readonly number[];
  /** How much it counts. */
  readonly weight: number;
}

const MOST_STEPS = 30;
const PRECISION = 1e-5;
/** A candidate this unlikely has no say in the curvature, and leaving it out saves most of the time. */
const NEGLIGIBLE = 2e-3;

/** `penalty` draws every weight towards 0, so that a feature with little evidence gets little weight. */
export function fitWeights(examples: readonly Example[], width: number, penalty: number): number[] {
  let weights = new Array<number>(width).fill(0);
  let here = objective(examples, weights, penalty);
  for (let step = 0; step < MOST_STEPS; step++) {
    const direction = solve(here.curvature, here.slope);
    let [next, there] = [weights, here];
    for (let size = 1; size > 0.01 && there.loss >= here.loss; size /= 2) {
      next = weights.map((weight, at) => weight - size * direction[at]);
      there = objective(examples, next, penalty);
    }
    if (here.loss - there.loss < PRECISION) break;
    [weights, here] = [next, there];
  }
  return weights;
}

export function scoresOf(rows: Float32Array, weights: readonly number[]): Float64Array {
  const width = weights.length;
  const scores = new Float64Array(rows.length / width);
  for (let row = 0; row < scores.length; row++) {
    for (let at = 0; at < width; at++) scores[row] += rows[row * width + at] * weights[at];
  }
  return scores;
}

function objective(
  examples: readonly Example[],
  weights: readonly number[],
  penalty: number,
): { loss: number; slope: number[]; curvature: Float64Array[] } {
  const width = weights.length;
  const total = examples.reduce((sum, { weight }) => sum + weight, 0);
  let loss = weights.reduce((sum, weight) => sum + (penalty * weight ** 2) / 2, 0);
  const slope = weights.map((weight) => penalty * weight);
  const curvature = weights.map((_, at) => new Float64Array(width).fill(penalty, at, at + 1));
  const apart = new Float64Array(width);

  for (const { rows, right, weight } of examples) {
    const share = weight / total;
    const scores = scoresOf(rows, weights);
    const best = Math.max(...scores);
    const odds = scores.map((score) => Math.exp(score - best));
    const all = odds.reduce((sum, each) => sum + each, 0);
    const found = right.reduce((sum, row) => sum + odds[row], Number.MIN_VALUE);
    loss -= share * Math.log(found / all);

    const expected = new Float64Array(width);
    for (let row = 0; row < odds.length; row++) {
      for (let at = 0; at < width; at++) expected[at] += (odds[row] / all) * rows[row * width + at];
    }
    for (let at = 0; at < width; at++) {
      slope[at] +=
        share * (expected[at] - right.reduce((sum, row) => sum + (odds[row] / found) * rows[row * width + at], 0));
    }
    for (let row = 0; row < odds.length; row++) {
      const chance = odds[row] / all;
      if (chance < NEGLIGIBLE) continue;
      for (let i = 0; i < width; i++) {
        apart[i] = rows[row * width + i] - expected[i];
        if (apart[i] !== 0) for (let j = 0; j <= i; j++) curvature[i][j] += share * chance * apart[i] * apart[j];
      }
    }
  }
  for (let i = 0; i < width; i++) for (let j = 0; j < i; j++) curvature[j][i] = curvature[i][j];
  return { loss, slope, curvature };
}

/** Gauss-Jordan elimination. The matrix is positive definite, so it needs no pivoting. */
function solve(matrix: readonly Float64Array[], vector: readonly number[]): number[] {
  const rows = matrix.map((row, at) => [...row, vector[at]]);
  for (const [at, pivot] of rows.entries()) {
    for (const row of rows) {
      const factor = row === pivot ? 0 : row[at] / pivot[at];
      for (let column = at; column < row.length; column++) row[column] -= factor * pivot[column];
    }
  }
  return rows.map((row, at) => row[rows.length] / row[at]);
}
