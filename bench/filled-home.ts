import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { MemoryRecord, TransferRecord } from "../core/model/records.ts";
import { pagesOf } from "../core/queue.ts";
import { encodeVectors } from "../core/transfer/vectors.ts";
import { randomVectors } from "../tests/search/memories.ts";
import { Home } from "../tests/support/home.ts";

const WORDS =
  "billing cache deploy index queue schema token worker branch release timeout socket cluster migration".split(" ");

export const sentence = (n: number): string =>
  `The ${WORDS[n % 14]} of service ${n % 977} needs its ${WORDS[(n >> 4) % 14]} checked before ticket ${n} is closed`;

/** The vectors are random, since embedding is not what is measured. `fieldsOf` makes a memory other than a plain episode. */
export async function filled(
  size: number,
  fieldsOf?: (n: number) => Partial<MemoryRecord>,
  after: TransferRecord[] = [],
): Promise<Home> {
  const home = new Home({ MEMORY_IDLE_SECONDS: "3600" });
  const { model } = await home.json(["status"]);
  const file = join(home.dir, "memories.jsonl");
  const append = (records: object[]): void =>
    writeFileSync(file, records.map((record) => `${JSON.stringify(record)}\n`).join(""), { flag: "a" });
  for (const page of pagesOf([...Array(size).keys()], 2000)) {
    const vectors = randomVectors(page.length, 384, page[0] + 1);
    const records = page.map((n, at) => ({
      content: sentence(n),
      kind: "episode",
      ...fieldsOf?.(n),
      vectors: encodeVectors(model, [vectors[at]]),
    }));
    append(records);
  }
  append(after);
  await home.json(["import", file]);
  await home.json(["stop"]);
  await home.json(["status"]);
  return home;
}
