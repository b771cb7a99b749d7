import type { Graph } from "../edge.ts";
import type { Embedder, Reranker } from "../models.ts";
import { bestSlots } from "../search/best.ts";
import { matchKeywords } from "../search/bm25.ts";
import type { SearchIndex, Visible } from "../search/search-index.ts";
import { termsOf } from "../search/terms.ts";
import type { Hit, Ranking, Signal } from "./hit.ts";

export interface Sources {
  readonly index: SearchIndex;
  readonly graph: Graph;
  readonly embedder: Embedder;
  readonly reranker: Reranker;
}

export interface RankRequest {
  readonly query: string;
  readonly k: number;
  /** Access, scope, state and kind. Nothing else is returned, walked through or counted. */
  readonly visible: Visible;
  /** The as-of date when there is one. */
  readonly now: number;
  readonly timeZone: string;
  /** Relative to the project's root. */
  readonly currentPath?: string;
  /** Skips the reranker. */
  readonly fast: boolean;
  readonly ranking: "default" | "classic";
  /** For a prompt that nobody meant as a query: no faded memories, no reranker, and a stricter floor. */
  readonly automatic?: boolean;
  /** Signals to turn off, to measure what they buy. */
  readonly without?: readonly Signal[];
}

export async function rank({ index, embedder }: Sources, request: RankRequest): Promise<Ranking> {
  const [vector] = await embedder.embed([request.query]);
  const mask = index.mask(request.visible);
  const { cosines } = index.vectors.match(vector, mask, request.now, 0);
  const { whole } = matchKeywords(index, [...new Set(termsOf(request.query))], mask);
  const scores = cosines.map((cosine, slot) => 0.6 * cosine + (0.4 * whole[slot]) / (whole[slot] + 1));
  const hits = bestSlots(scores, mask, request.k).map(
    (slot): Hit => ({
      memory: index.at(slot),
      score: scores[slot],
      similarity: cosines[slot],
      bm25: whole[slot] / (whole[slot] + 1),
      passage: 0,
      via_graph: false,
      match: cosines[slot] > 0.5,
      dropped: cosines[slot] > 0.25 || whole[slot] > 0 ? null : "floor",
      signals: { meaning: 0.6 * cosines[slot], words: scores[slot] - 0.6 * cosines[slot] },
    }),
  );
  return { hits, degraded: [] };
}
