/**
 * The steps of one recall. The query is matched against every visible memory (corpus-match.ts), the likely ones become
 * candidates with features (gather.ts, shortlist.ts), the reranker and the graph add theirs, and the best are selected
 * if they are relevant at all (floor.ts, select.ts). docs/ranking.md describes the whole.
 */
import { messageOf } from "../errors.ts";
import type { Embedder } from "../ports/models.ts";
import type { SearchIndex } from "../search/search-index.ts";
import { rankClassic } from "./classic.ts";
import { CorpusMatch } from "./corpus-match.ts";
import { expand } from "./expand.ts";
import { Floor } from "./floor.ts";
import type { Ranking } from "./hit.ts";
import { putNotesFirst } from "./order.ts";
import { periodOf } from "./period.ts";
import type { RankRequest, Sources } from "./request.ts";
import { rerank } from "./rerank.ts";
import { selectHits } from "./select.ts";
import { Shortlist } from "./shortlist.ts";

/** Orders the visible memories for a query, and changes nothing. It goes on without a reranker or a graph that fails. */
export async function rank({ index, graph, embedder, reranker }: Sources, request: RankRequest): Promise<Ranking> {
  const corpus = await matchQuery(index, embedder, request);
  if (request.ranking === "classic") return { hits: rankClassic(corpus), degraded: [] };

  const shortlist = new Shortlist(corpus);
  const floor = new Floor(corpus);
  const onTopic = floor.isOnTopic(shortlist.ordered());

  const degraded = new Set<string>();
  async function attempt(part: string, step: () => Promise<void>): Promise<void> {
    if (!onTopic) return;
    await step().catch((error: unknown) => degraded.add(`Recalled without the ${part}: ${messageOf(error)}`));
  }
  if (onTopic) putNotesFirst(shortlist, floor);
  if (!request.fast && !request.automatic) await attempt("reranker", () => rerank(shortlist, reranker));
  await attempt("graph", () => expand(shortlist, graph));
  if (onTopic) putNotesFirst(shortlist, floor);
  return { hits: selectHits(corpus, floor, shortlist.ordered(), onTopic), degraded: [...degraded] };
}

/** The query is not embedded while no visible memory has a vector. */
export async function matchQuery(index: SearchIndex, embedder: Embedder, request: RankRequest): Promise<CorpusMatch> {
  const { query, now, timeZone, visible } = request;
  const embedding = index.hasVectors(visible)
    ? embedder.embed([query], { query: true })
    : [new Float32Array(index.vectors.scanner.width)];
  const [[vector], period] = await Promise.all([embedding, periodOf(query, now, timeZone)]);
  return new CorpusMatch(index, request, vector, period);
}
