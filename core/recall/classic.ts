import { bestSlots } from "../search/best.ts";
import type { CorpusMatch } from "./corpus-match.ts";
import type { Hit } from "./hit.ts";

/** Cosine × strength, and nothing else. It buries what is old, and is kept for those who want just that. */
export function rankClassic(corpus: CorpusMatch): Hit[] {
  const { index, request, mask, vector } = corpus;
  const cosines = index.vectors
    .match(vector, mask, request.now, 0)
    .cosines.map((cosine, slot) => (mask[slot] && !index.vectors.has(slot) ? corpus.similarity(slot) : cosine));
  const scores = cosines.map((cosine, slot) => (mask[slot] ? cosine * corpus.strength(slot) : 0));
  const slots = bestSlots(scores, request.k, (slot) => mask[slot] === 1 && cosines[slot] >= index.cosines.related);
  return slots.map((slot, position) => {
    const memory = index.at(slot);
    const [score, similarity] = [scores[slot], Math.min(1, cosines[slot])];
    return {
      memory,
      score,
      similarity,
      bm25: 0,
      passage: 0,
      via_graph: false,
      match: similarity >= index.cosines.match,
      dropped: memory.state === "faded" && (position > 0 || request.automatic) ? "faded" : null,
      signals: { meaning: similarity, strength: score - similarity },
    };
  });
}
