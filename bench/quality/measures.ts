import type { Question, Result } from "./dataset.ts";

/** Scores one question's results from 0 to 1. Undefined when the measure is not for this question. */
export type Measure = (question: Question, results: readonly Result[]) => number | undefined;

/** The share of the evidence among the first `k` results. */
export function fraction(k: number): Measure {
  return ({ evidence }, results) =>
    shareOf(
      evidence,
      results.slice(0, k).map(({ ref }) => ref),
    );
}

/** The share of the evidence among the first five distinct threads of the results. */
export function threadFraction(threadOf: (evidence: string) => string = (thread) => thread): Measure {
  return ({ evidence }, results) =>
    shareOf([...new Set(evidence.map(threadOf))], [...new Set(results.map(({ thread }) => thread))].slice(0, 5));
}

export function any(measure: Measure): Measure {
  return judged(measure, (share) => share > 0);
}

export function all(measure: Measure): Measure {
  return judged(measure, (share) => share === 1);
}

/** For questions of one type, which nothing stored answers. */
export function nothingFor(type: string): Measure {
  return (question, results) => (question.type === type ? Number(results.length === 0) : undefined);
}

/** YourMemory's rule: the results hold the answer, or half of its words of four letters or more. */
export const holdsAnswer: Measure = ({ answer = "" }, results) => {
  const wanted = answer.trim().toLowerCase();
  const text = results.map(({ content }) => content.toLowerCase()).join(" ");
  const words = wanted.split(/\s+/).filter((word) => word.length >= 4);
  const found = words.filter((word) => text.includes(word));
  return Number(text.includes(wanted) || (words.length > 0 && 2 * found.length >= words.length));
};

/** The leading results that fit in so many characters. */
export function within(characters: number, results: readonly Result[]): Result[] {
  let left = characters;
  return results.filter(({ content }) => {
    left -= content.length;
    return left >= 0;
  });
}

function shareOf(evidence: readonly string[], found: readonly unknown[]): number | undefined {
  return evidence.length === 0 ? undefined : evidence.filter((each) => found.includes(each)).length / evidence.length;
}

function judged(measure: Measure, test: (share: number) => boolean): Measure {
  return (question, results) => {
    const share = measure(question, results);
    return share === undefined ? undefined : Number(test(share));
  };
}
