import type { MemoryRecord } from "../../core/model/records.ts";
import type { Ask } from "./dataset.ts";

const K1 = 1.2;
const B = 0.75;

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** The textbook baseline on "speaker: text", with no stems and no stop words. It shares no code with the product. */
export function plainBm25(records: readonly MemoryRecord[]): Ask {
  const documents = records.map(({ speaker, content }) => wordsOf(`${speaker ?? ""} ${content}`));
  const meanLength = documents.reduce((sum, words) => sum + words.length, 0) / documents.length;
  const postings = new Map<string, Map<number, number>>();
  for (const [at, words] of documents.entries()) {
    for (const word of words) {
      const counts = postings.get(word) ?? new Map<number, number>();
      postings.set(word, counts.set(at, (counts.get(at) ?? 0) + 1));
    }
  }

  return async ({ query }, { k }) => {
    const scores = new Map<number, number>();
    for (const word of wordsOf(query)) {
      const counts = postings.get(word) ?? new Map<number, number>();
      const idf = Math.log(1 + (documents.length - counts.size + 0.5) / (counts.size + 0.5));
      for (const [at, count] of counts) {
        const saturated = (count * (K1 + 1)) / (count + K1 * (1 - B + (B * documents[at].length) / meanLength));
        scores.set(at, (scores.get(at) ?? 0) + idf * saturated);
      }
    }
    return [...scores]
      .sort(([, a], [, b]) => b - a)
      .slice(0, k)
      .map(([at]) => records[at]);
  };
}
