import { join } from "node:path";
import { parseArgs } from "node:util";
import { DAY } from "../core/forgetting/strength.ts";
import { DaemonClient } from "../daemon/client.ts";
import { readSettings } from "../home/settings.ts";
import { wideModelFolder } from "../scripts/wide-model.ts";
import { Home } from "../tests/support/home.ts";
import { bytesUnder } from "../tests/support/system.ts";
import { Report } from "./speed/report.ts";
import { timed } from "./speed/timing.ts";

/** As storage/pglite/boot.ts sets it. */
const WAL_LIMIT_MEGABYTES = 64;

const CHECKS = { churn, reindex };

/** Checks of durability that are too long for the test suite. */
export async function run(args: string[]): Promise<void> {
  const options = {
    only: { type: "string", default: Object.keys(CHECKS).join() },
    recalls: { type: "string", default: "50000" },
  } as const;
  const { values } = parseArgs({ args, options });
  const report = new Report();
  for (const [name, check] of Object.entries(CHECKS))
    if (values.only.split(",").includes(name)) await check(report, Number(values.recalls));
  report.print();
  if (report.missed > 0) process.exitCode = 1;
}

/** In one daemon: rewrites until the log has passed its limit twice, then recalls that each reinforce. The disk must level off. */
async function churn(report: Report, recalls: number): Promise<void> {
  await using home = new Home();
  const { pid } = await home.json(["status"]);
  const { call } = new DaemonClient(await readSettings({}, home.env), { channel: "shell", user: "tester" });
  const megabytes = (folder: string): number => bytesUnder(join(home.path, folder)) / 1e6;
  let slowest = 0;
  const watched = async (work: () => unknown): Promise<void> => {
    slowest = Math.max(slowest, await timed(work));
  };

  // Pinning rewrites the whole row, and random text does not compress.
  const noise = Array.from({ length: 4000 }, () => crypto.randomUUID()).join(" ");
  const { id } = await call("remember", { content: noise, kind: "episode" });
  const rewrites = Math.max(3000, Math.ceil((2 * WAL_LIMIT_MEGABYTES * 1e6) / noise.length));
  for (let i = 0; i < rewrites; i++) await watched(() => call("pin", { id, pinned: i % 2 === 0 }));
  report.figure(
    `after ${rewrites} rewrites of ${Math.round(noise.length / 1000)} kB`,
    `database ${megabytes("db").toFixed(0)} MB`,
  );
  await call("forget", { ids: [id] });

  const note = await call("remember", { content: "lunch is at noon" });
  const sizes: number[] = [];
  for (let i = 1; i <= recalls; i++) {
    await watched(() => call("recall", { query: "lunch", fast: true }, { now: Date.now() + (i * DAY) / 20 }));
    if (i % (recalls / 5) === 0) sizes.push(megabytes("."));
  }
  report.figure("the home after each fifth of the recalls", `${sizes.map((size) => size.toFixed(0)).join(", ")} MB`);
  report.target("Recalls that reinforced", (await call("show", { id: note.id })).recall_count, "≥", recalls);
  report.target("Growth over the last three fifths", sizes[4] / sizes[1], "≤", 1.1);
  report.target("Slowest request, seconds", slowest / 1000, "≤", 10);
  report.target("Restarts of the daemon", Number((await home.json(["status"])).pid !== pid), "≤", 0);
}

/** To the 768-wide all-mpnet-base-v2 and back. */
async function reindex(report: Report): Promise<void> {
  await using home = new Home();
  const wide = home.with({ MEMORY_MODEL_DIR: await wideModelFolder() });
  await home.import([
    { content: "we deploy on Fridays" },
    ...Array.from({ length: 300 }, (_, i) => ({ content: `Shelf ${i} is empty`, kind: "episode" })),
  ]);
  let right = 0;
  for (const next of [wide, home]) {
    await home.json(["stop"]);
    const refused = (await next.run(["recall", "release day"])).stderr.includes("memory reindex");
    const { model, reindexed } = await next.json(["reindex"]);
    const [found] = await next.recall("which weekday do we ship");
    report.figure(`reindexed ${reindexed} with ${model}`, `refused before: ${refused}; found after: ${found}`);
    right += Number(refused && found === "we deploy on Fridays");
  }
  report.target("Moves between models that worked", right, "≥", 2);
}
