import { messageOf } from "../errors.ts";
import { rankClassic } from "./classic.ts";
import { expand } from "./expand.ts";
import { Floor } from "./floor.ts";
import { Haystack } from "./haystack.ts";
import { Head } from "./head.ts";
import type { Ranking, Signal } from "./hit.ts";
import { putNewerFirst, putNotesFirst } from "./order.ts";
import { periodOf } from "./period.ts";
import type { RankRequest, Sources } from "./request.ts";
import { rerank } from "./rerank.ts";
import { judge } from "./verdict.ts";

/** Orders the visible memories for a query, and changes nothing. It goes on without a reranker or a graph that fails. */
export async function rank({ index, graph, embedder, reranker }: Sources, request: RankRequest): Promise<Ranking> {
  const { query, now, timeZone, without = [] } = request;
  const [[vector], period] = await Promise.all([embedder.embed([query]), periodOf(query, now, timeZone)]);
  if (request.ranking === "classic") return { hits: rankClassic(index, request, vector), degraded: [] };

  const haystack = new Haystack(index, request, vector, period);
  const head = new Head(haystack);
  const floor = new Floor(haystack);
  const onTopic = floor.isOnTopic(head.ordered());

  const degraded = new Set<string>();
  async function attempt(signal: Signal, part: string, step: () => Promise<void>): Promise<void> {
    if (!onTopic || without.includes(signal)) return;
    await step().catch((error: unknown) => degraded.add(`Recalled without the ${part}: ${messageOf(error)}`));
  }
  if (onTopic) putNotesFirst(head, floor);
  if (!request.fast && !request.automatic) await attempt("reranker", "reranker", () => rerank(head, floor, reranker));
  await attempt("graph", "graph", () => expand(head, graph));
  if (onTopic) putNotesFirst(head, floor);
  await attempt("newer", "graph", () => putNewerFirst(head, graph));
  return { hits: judge(haystack, floor, head.ordered(), onTopic), degraded: [...degraded] };
}
