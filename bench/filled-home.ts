import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pagesOf } from "../core/queue.ts";
import { encodeVectors } from "../core/transfer/vectors.ts";
import { randomVectors } from "../tests/search/memories.ts";
import { Home } from "../tests/support/home.ts";

const WORDS =
  "billing cache deploy index queue schema token worker branch release timeout socket cluster migration".split(" ");

export const sentence = (n: number): string =>
  `The ${WORDS[n % 14]} of service ${n % 977} needs its ${WORDS[(n >> 4) % 14]} checked before ticket ${n} is closed`;

/** The vectors are random, since embedding is not what is measured. */
export async function filled(size: number): Promise<Home> {
  const home = new Home({ MEMORY_IDLE_SECONDS: "3600" });
  const { model } = await home.json(["status"]);
  const file = join(home.dir, "memories.jsonl");
  for (const page of pagesOf([...Array(size).keys()], 2000)) {
    const vectors = randomVectors(page.length, 384, page[0] + 1);
    const records = page.map((n, at) => ({
      content: sentence(n),
      kind: "episode",
      vectors: encodeVectors(model, [vectors[at]]),
    }));
    writeFileSync(file, records.map((record) => `${JSON.stringify(record)}\n`).join(""), { flag: "a" });
  }
  await home.json(["import", file]);
  await home.json(["stop"]);
  await home.json(["status"]);
  return home;
}
