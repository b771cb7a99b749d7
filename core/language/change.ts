/** What a newer text does to an older one. */
export type Change = "reinforce" | "replace" | "conflict" | "new";

/** The least cosine at which two texts are worth comparing. */
export const COMPARE_FLOOR = 0.3;

const CONFLICT_COSINE = 0.85;

function wordsOf(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[.!]+\s*$/, "")
    .trim()
    .split(/\s+/)
    .join(" ");
}

/** The same words reinforce; other very similar texts are reported as a conflict. */
export function compareFacts(older: string, newer: string, cosine: number): Change {
  if (wordsOf(older) === wordsOf(newer)) return "reinforce";
  return cosine >= CONFLICT_COSINE ? "conflict" : "new";
}
