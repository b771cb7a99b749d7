import { cpus, loadavg } from "node:os";
import { parseArgs } from "node:util";
import { openModels } from "../models/models.ts";
import { Home } from "../tests/support/home.ts";
import { type Bench, backEnds, coldStart, importing, recall, remember, rest, startUp } from "./speed/measures.ts";
import { Report } from "./speed/report.ts";
import { scan } from "./speed/scan.ts";
import { readCorpus, storeOf } from "./speed/stores.ts";

const MEASURES = { startUp, recall, remember, rest, coldStart, scan, backEnds, importing };

/** Times dist/memory against baselines taken in the same run. Linux only. */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      data: { type: "string" },
      sizes: { type: "string", default: "1000,10000,100000" },
      only: { type: "string", default: Object.keys(MEASURES).join() },
      rounds: { type: "string", default: "60" },
    },
  });
  if (!values.data) throw new Error("Name the folder that holds LoCoMo and LongMemEval with --data.");
  const corpus = readCorpus(values.data);
  await using open = new AsyncDisposableStack();
  const stores = new Map<number, Home>();
  for (const size of values.sizes.split(",").map(Number)) stores.set(size, open.use(await storeOf(size, corpus)));
  const models = await openModels({ home: open.use(new Home()).dir, backend: "native" });
  open.defer(() => models.close());

  const report = new Report();
  const bench: Bench = { report, corpus, models, stores, rounds: Number(values.rounds) };
  report.figure("machine", `${cpus().length} × ${cpus()[0].model}, load ${loadavg()[0].toFixed(1)}`);
  for (const [name, measure] of Object.entries(MEASURES))
    if (values.only.split(",").includes(name)) await measure(bench);
  report.print();
  if (report.missed > 0) process.exitCode = 1;
}
