import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { linksOf } from "../../core/graph/link.ts";
import { rank } from "../../core/recall/rank.ts";
import { passagesOf } from "../../core/search/passages.ts";
import { SearchIndex } from "../../core/search/search-index.ts";
import { openModels } from "../../models/models.ts";
import { GraphologyGraph } from "../../storage/graphology-graph.ts";
import { createScanner } from "../../wasm/scanner.ts";
import { memoryOf, NOW } from "../search/memories.ts";

/** The real models, with a way to rank memories that needs no database. */
export async function openStores() {
  const home = mkdtempSync(join(tmpdir(), "memory-ranking-"));
  const models = await openModels({ home, backend: "auto" });
  const { embedder, reranker } = models;

  /** Each entry is a text, or a memory's fields. Ids count from 1. */
  async function of(entries, stated = []) {
    const memories = entries.map((entry, at) =>
      typeof entry === "string" ? memoryOf(at + 1, entry) : memoryOf(at + 1, entry.content, entry),
    );
    const vectors = await embedder.embed(memories.flatMap(passagesOf), { bulk: true });
    const index = new SearchIndex(createScanner(embedder.width));
    const linked = memories.flatMap((memory) => {
      const own = vectors.splice(0, passagesOf(memory).length);
      index.put(memory, own);
      return linksOf(memory, own, index);
    });
    const edges = [...linked, ...stated];
    const graph = new GraphologyGraph(async (ids) =>
      edges.filter(({ source, target }) => ids.includes(source) || ids.includes(target)),
    );

    const defaults = { k: 5, visible: () => true, now: NOW, timeZone: "UTC", fast: false, ranking: "default" };
    const ranking = (query, request = {}, sources = {}) =>
      rank({ index, graph, embedder, reranker, ...sources }, { ...defaults, query, ...request });
    const hits = async (query, request) => (await ranking(query, request)).hits.filter((hit) => !hit.dropped);
    const texts = async (query, request) => (await hits(query, request)).map((hit) => hit.memory.content);
    return { index, reranker, ranking, hits, texts };
  }

  async function close() {
    await models.close();
    rmSync(home, { recursive: true, force: true });
  }
  return { of, close };
}
