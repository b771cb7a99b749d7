import { Database } from "bun:sqlite";
import { createHash } from "node:crypto";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { BUILT_IN_EMBEDDER } from "../models/identity.ts";
import { type Backend, type Models, openModels } from "../models/models.ts";

const FOLDER = join(import.meta.dirname, "../.cache/bench");
const BACKEND = (process.env.MEMORY_BACKEND ?? "native") as Backend;

/**
 * The real models behind a cache on disk, for benchmarks of quality, which see the same texts run after run.
 * Several processes may share it. A model is loaded only when something is missing.
 */
export async function openCachedModels(): Promise<Models> {
  mkdirSync(FOLDER, { recursive: true });
  const database = new Database(join(FOLDER, `inference-${BACKEND}.sqlite`));
  database.run("PRAGMA busy_timeout = 60000; PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF");
  database.run("CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, floats BLOB NOT NULL)");
  const select = database.query<{ floats: Uint8Array }, [Buffer]>("SELECT floats FROM results WHERE key = ?");
  const insert = database.query("INSERT OR IGNORE INTO results VALUES (?, ?)");

  let opened: Promise<Models> | undefined;
  function real(): Promise<Models> {
    opened ??= openModels({ home: FOLDER, backend: BACKEND });
    return opened;
  }

  /** Results are saved a slice at a time, so that an interrupted run keeps most of its work. */
  async function cached(
    scope: string[],
    texts: readonly string[],
    compute: (texts: string[]) => Promise<Float32Array[]>,
  ): Promise<Float32Array[]> {
    const keyOf = (text: string): Buffer =>
      createHash("sha256")
        .update(JSON.stringify([...scope, text]))
        .digest();
    const results = new Map<string, Float32Array>();
    for (const text of texts) {
      const row = select.get(keyOf(text));
      if (row) results.set(text, new Float32Array(row.floats.slice().buffer));
    }
    const missing = [...new Set(texts)].filter((text) => !results.has(text));
    while (missing.length > 0) {
      const slice = missing.splice(0, 1000);
      const computed = await compute(slice);
      database
        .transaction(() => {
          for (const [at, text] of slice.entries()) {
            insert.run(keyOf(text), computed[at]);
            results.set(text, computed[at]);
          }
        })
        .immediate();
    }
    return texts.map((text) => results.get(text) as Float32Array);
  }

  return {
    embedder: {
      ...BUILT_IN_EMBEDDER,
      embed: (texts, options) =>
        cached([BUILT_IN_EMBEDDER.model], texts, async (missing) => (await real()).embedder.embed(missing, options)),
    },
    reranker: {
      async score(query, passages) {
        const logits = await cached(["reranker", query], passages, async (missing) =>
          (await (await real()).reranker.score(query, missing)).map((logit) => Float32Array.of(logit)),
        );
        return logits.map(([logit]) => logit);
      },
    },
    backend: async () => (await real()).backend(),
    async close() {
      await (await opened)?.close();
      database.close();
    },
  };
}
