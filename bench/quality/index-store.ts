import { linksOf } from "../../core/graph/link.ts";
import type { Edge } from "../../core/model/edge.ts";
import type { Memory } from "../../core/model/memory.ts";
import type { MemoryRecord } from "../../core/model/records.ts";
import type { Embedder } from "../../core/ports/models.ts";
import { pack } from "../../core/recall/pack.ts";
import { rank } from "../../core/recall/rank.ts";
import type { RankRequest, Sources } from "../../core/recall/request.ts";
import { passagesOf } from "../../core/search/passages.ts";
import { SearchIndex } from "../../core/search/search-index.ts";
import type { Models } from "../../models/models.ts";
import { GraphologyGraph } from "../../storage/graphology-graph.ts";
import { memoryOf } from "../../tests/search/memories.ts";
import { createScanner } from "../../wasm/scanner.ts";
import { ASKED_AT } from "../coding/coding-set.ts";
import type { Ask, Options, Question } from "./dataset.ts";

/** An index of the memories. `onAdded` sees each as it goes in. */
export async function indexOf(
  embedder: Embedder,
  memories: readonly Memory[],
  onAdded?: (memory: Memory, vectors: Float32Array[], index: SearchIndex) => void,
): Promise<SearchIndex> {
  const passages = memories.map(passagesOf);
  const vectors = (await embedder.embed(passages.flat(), { bulk: true })).values();
  const index = new SearchIndex(createScanner(embedder.width), embedder.profile.cosines);
  for (const [at, memory] of memories.entries()) {
    const own = passages[at].map(() => vectors.next().value as Float32Array);
    index.put(memory, own);
    onAdded?.(memory, own, index);
  }
  return index;
}

/** The index and the graph of some memories, with no database. `stated` are edges beside those that the memories make. */
export async function sourcesOf(
  { embedder, reranker }: Pick<Models, "embedder" | "reranker">,
  memories: readonly Memory[],
  stated: readonly Edge[] = [],
): Promise<Sources> {
  const made: Edge[] = [];
  const index = await indexOf(embedder, memories, (...added) => made.push(...linksOf(...added)));
  const edges = [...made, ...stated];
  const [from, to] = [Map.groupBy(edges, (edge) => edge.source), Map.groupBy(edges, (edge) => edge.target)];
  const graph = new GraphologyGraph(async (ids) =>
    ids.flatMap((id) => [...(from.get(id) ?? []), ...(to.get(id) ?? [])]),
  );
  return { index, graph, embedder, reranker };
}

/** The records as an import would store them. */
export function memoriesOf(records: readonly MemoryRecord[]): Memory[] {
  return records.map(({ content, created_at, ...fields }, at) => {
    const time = Date.parse(String(created_at ?? ASKED_AT));
    const times = { created_at: time, updated_at: time, last_accessed_at: Date.parse(ASKED_AT) };
    return memoryOf(at + 1, content.trim(), { ...(fields as Partial<Memory>), ...times });
  });
}

export function requestOf({ query, asOf }: Question, options: Options): RankRequest {
  const now = Date.parse(asOf ?? ASKED_AT);
  const visible = (memory: Memory): boolean => asOf === undefined || memory.created_at <= now;
  return { query, now, visible, timeZone: "UTC", fast: false, ranking: "default", ...options };
}

/** Ranks in this process and with no database, which is quick and takes any weights. */
export class IndexStore {
  readonly #models: Models;

  constructor(models: Models) {
    this.#models = models;
  }

  async load(records: readonly MemoryRecord[]): Promise<Ask> {
    const sources = await sourcesOf(this.#models, memoriesOf(records));
    return async (question, options) => {
      const { hits } = await rank(sources, requestOf(question, options));
      return pack(hits, options.budget).kept.map(({ memory, excerpt }) => ({
        ...memory,
        content: excerpt ?? memory.content,
      }));
    };
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#models.close();
  }
}
