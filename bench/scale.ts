/** Whether a large store stays usable: an export's time at two sizes, and recalls during a purge beside quiet ones. */
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { Home } from "../tests/support/home.ts";
import { filesHolding } from "../tests/support/system.ts";
import { filled, sentence } from "./filled-home.ts";
import { spreadOf, timed } from "./speed/timing.ts";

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
