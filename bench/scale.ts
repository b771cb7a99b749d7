/** Whether a large store stays usable: an export's time at two sizes, and recalls during a purge beside quiet ones. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { pagesOf } from "../core/queue.ts";
import { encodeVectors } from "../core/transfer/vectors.ts";
import { randomVectors } from "../tests/search/memories.ts";
import { Home } from "../tests/support/home.ts";
import { filesHolding } from "../tests/support/system.ts";
import { spreadOf, timed } from "./speed/timing.ts";

const WORDS =
  "billing cache deploy index queue schema token worker branch release timeout socket cluster migration".split(" ");

const sentence = (n: number): string =>
  `The ${WORDS[n % 14]} of service ${n % 977} needs its ${WORDS[(n >> 4) % 14]} checked before ticket ${n} is closed`;

export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: { size: { type: "string", default: "200000" } } });
  const size = Number(values.size);
  await using small = await filled(size / 10);
  await using large = await filled(size);
  const exporting = (home: Home): Promise<number> => timed(() => home.json(["export", join(home.dir, "out.jsonl")]));
  const [few, many] = [await exporting(small), await exporting(large)];
  console.log(`Export: ${seconds(few)} at ${size / 10}, ${seconds(many)} at ${size}: ${(many / few).toFixed(1)}×`);

  const { id } = await large.json(["remember", "The zanzibarquokka code is under the mat"]);
  const recalling = (round: number): Promise<number> => timed(() => large.recall(sentence(round * 7919)));
  const quiet: number[] = [];
  while (quiet.length < 100) quiet.push(await recalling(quiet.length));
  const reply = await timed(() => large.json(["forget", String(id), "--purge", "--yes"]));
  const busy: number[] = [];
  const erasing = await timed(async () => {
    do busy.push(await recalling(busy.length));
    while (busy.length % 10 !== 0 || (await large.json(["status"])).erasing);
  });
  const [before, during] = [spreadOf(quiet).p95, spreadOf(busy).p95];
  console.log(`Purge: replied in ${seconds(reply)}, and cleared the disk in ${seconds(erasing)}`);
  console.log(
    `Recall p95: ${before.toFixed(0)} ms quiet, ${during.toFixed(0)} ms meanwhile: ${(during / before).toFixed(1)}×`,
  );
  console.log(`The slowest of ${busy.length} recalls took ${seconds(Math.max(...busy))}`);
  await large.run(["stop"]);
  console.log(`Files that still hold the text: ${filesHolding(large.path, "zanzibarquokka").length}`);
}

function seconds(milliseconds: number): string {
  return `${(milliseconds / 1000).toFixed(1)} s`;
}

/** The vectors are random, since embedding is not what is measured. */
async function filled(size: number): Promise<Home> {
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
