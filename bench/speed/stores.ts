import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pagesOf } from "../../core/queue.ts";
import { passagesOf } from "../../core/search/passages.ts";
import { encodeVectors } from "../../core/transfer/vectors.ts";
import { Home, ROOT } from "../../tests/support/home.ts";
import { openCachedModels } from "../cached-models.ts";
import { locomoMessages } from "../quality/locomo-data.ts";
import { longMemEvalOracle, longMemEvalS } from "../quality/longmemeval-data.ts";

const BUILT = join(ROOT, ".cache/bench/stores");
const THREAD_LENGTH = 20;

export interface Corpus {
  /** Distinct passages of real conversations, of up to 280 characters. */
  texts: string[];
  queries: string[];
}

export function readCorpus(data: string): Corpus {
  const locomo = locomoMessages(data);
  const records = [...locomo, ...longMemEvalOracle(data), ...longMemEvalS(data)].flatMap((dataset) => dataset.records);
  const passages = records.flatMap(({ content, speaker }) =>
    passagesOf({ content, speaker: speaker ?? null, kind: "episode" }),
  );
  const questions = locomo.flatMap((dataset) => dataset.questions.map((question) => question.query));
  return {
    texts: [...new Set(passages)].filter((text) => text.length <= 280 && text === text.trim()),
    queries: questions.filter((_, at) => at % 5 === 0),
  };
}

/** Runs of notes and of episodes come in turn. */
export function recordOf(content: string, at: number): object {
  const run = Math.floor(at / THREAD_LENGTH);
  return run % 2 === 0 ? { content } : { content, kind: "episode", thread: `thread-${run}`, speaker: "user" };
}

/** A throwaway home with `size` memories. It is built once, by import, and copied. */
export async function storeOf(size: number, { texts }: Corpus): Promise<Home> {
  if (size > texts.length) throw new Error(`The corpus has only ${texts.length} texts.`);
  const built = join(BUILT, String(size));
  if (!existsSync(built)) await build(texts.slice(0, size), built);
  const home = new Home({ MEMORY_IDLE_SECONDS: "3600" });
  cpSync(built, home.path, { recursive: true });
  return home;
}

async function build(texts: string[], destination: string): Promise<void> {
  console.error(`Building a store of ${texts.length} memories…`);
  await using home = new Home();
  const models = await openCachedModels();
  const file = join(home.dir, "memories.jsonl");
  let at = 0;
  for (const page of pagesOf(texts, 2000)) {
    const vectors = await models.embedder.embed(page, { bulk: true });
    const lines = page.map((content, inPage) => {
      return `${JSON.stringify({ ...recordOf(content, at++), vectors: encodeVectors(models.embedder.model, [vectors[inPage]]) })}\n`;
    });
    writeFileSync(file, lines.join(""), { flag: "a" });
  }
  await models.close();
  await home.json(["import", file]);
  await home.json(["stop"]);
  mkdirSync(BUILT, { recursive: true });
  rmSync(join(home.path, "runtime"), { recursive: true, force: true });
  cpSync(home.path, destination, { recursive: true });
}
