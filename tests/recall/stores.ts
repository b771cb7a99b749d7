import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sourcesOf } from "../../bench/quality/index-store.ts";
import { rank } from "../../core/recall/rank.ts";
import { openModels } from "../../models/models.ts";
import { memoryOf, NOW } from "../search/memories.ts";

/** The real models, with a way to rank memories that needs no database. */
export async function openStores() {
  const home = mkdtempSync(join(tmpdir(), "memory-ranking-"));
  const models = await openModels({ home, backend: "auto" });

  /** Each entry is a text, or a memory's fields. Ids count from 1. */
  async function of(entries, stated = []) {
    const memories = entries.map((entry, at) =>
      typeof entry === "string" ? memoryOf(at + 1, entry) : memoryOf(at + 1, entry.content, entry),
    );
    const built = await sourcesOf(models, memories, stated);
    const defaults = { k: 5, visible: () => true, now: NOW, timeZone: "UTC", fast: false, ranking: "default" };
    const ranking = (query, request = {}, sources = {}) =>
      rank({ ...built, ...sources }, { ...defaults, query, ...request });
    const hits = async (query, request) => (await ranking(query, request)).hits.filter((hit) => !hit.dropped);
    const texts = async (query, request) => (await hits(query, request)).map((hit) => hit.memory.content);
    return { ...built, ranking, hits, texts };
  }

  async function close() {
    await models.close();
    rmSync(home, { recursive: true, force: true });
  }
  return { of, close };
}
