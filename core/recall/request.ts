import type { Graph } from "../model/edge.ts";
import type { Embedder, Reranker } from "../ports/models.ts";
import type { SearchIndex, Visible } from "../search/search-index.ts";
import type { Weights } from "./features.ts";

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
  /** Other weights than the built-in ones, for a benchmark that fits them or turns a signal off. */
  readonly weights?: Weights;
}
