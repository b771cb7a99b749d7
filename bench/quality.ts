import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { MemoryError } from "../core/errors.ts";
import { weightsWithout } from "../core/recall/features.ts";
import { openCachedModels } from "./cached-models.ts";
import { BinaryStore } from "./quality/binary-store.ts";
import type { Dataset, Options } from "./quality/dataset.ts";
import { EngineStore } from "./quality/engine-store.ts";
import { IndexStore } from "./quality/index-store.ts";
import { plainBm25 } from "./quality/plain-bm25.ts";
import { plotOf } from "./quality/plot.ts";
import { reportOf } from "./quality/report.ts";
import { type Protocol, SUITES } from "./quality/suites.ts";
import { BASELINE, OURS, outcomesOf, type Tally } from "./quality/tally.ts";

/** Each suite's last outcomes, so that one plot can show suites that were run apart. */
const SAVED = join(import.meta.dirname, "../.cache/bench/quality");

/** quality [SUITE]... [--data FOLDER] [--ablation | --binary] [--plot FILE] */
export async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      data: { type: "string", default: "data" },
      ablation: { type: "boolean", default: false },
      binary: { type: "boolean", default: false },
      plot: { type: "string" },
    },
  });
  const unknown = positionals.find((name) => !Object.hasOwn(SUITES, name));
  if (unknown)
    throw new MemoryError("invalid", `There is no suite "${unknown}". Choose from ${Object.keys(SUITES).join(", ")}.`);
  if (values.ablation && values.binary)
    throw new MemoryError("invalid", "The executable has no flags for an ablation. Give --ablation or --binary.");

  mkdirSync(SAVED, { recursive: true });
  for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) {
    const { datasets, protocols } = SUITES[name];
    await using store = await openStore(values);
    const tallies = await measure(store, datasets(values.data), protocols, values.ablation);
    writeFileSync(join(SAVED, `${name}.json`), JSON.stringify(tallies));
    for (const [at, protocol] of protocols.entries()) console.log(reportOf(protocol, tallies[at]));
  }
  if (values.plot) writeFileSync(values.plot, plotOf(savedResults()));
}

type Store = EngineStore | BinaryStore | IndexStore;

async function openStore({ binary, ablation }: { binary: boolean; ablation: boolean }): Promise<Store> {
  if (binary) return new BinaryStore(await openCachedModels());
  return ablation ? new IndexStore(await openCachedModels()) : EngineStore.open();
}

async function measure(
  store: Store,
  datasets: Dataset[],
  protocols: readonly Protocol[],
  ablation: boolean,
): Promise<Tally[]> {
  const tallies: Tally[] = protocols.map(() => ({}));
  for (const [done, { records, questions }] of datasets.entries()) {
    if (process.stderr.isTTY) process.stderr.write(`Store ${done + 1} of ${datasets.length}\r`);
    const [ours, baseline] = [await store.load(records), plainBm25(records)];
    for (const [at, protocol] of protocols.entries()) {
      for (const [system, options] of systemsOf(protocol, ablation)) {
        const outcomes = await outcomesOf(protocol, questions, system === BASELINE ? baseline : ours, options);
        tallies[at][system] = [...(tallies[at][system] ?? []), ...outcomes];
      }
    }
  }
  return tallies;
}

/** Signals are taken from the fast recall: the reranker would hide part of each loss, and needs no ablation of its own. */
function systemsOf({ ablate }: Protocol, ablation: boolean): [string, Partial<Options>][] {
  const always: [string, Partial<Options>][] = [
    [BASELINE, {}],
    [OURS, {}],
  ];
  if (!ablation || !ablate) return always;
  return [
    ...always,
    ["classic", { ranking: "classic" }],
    ["fast", { fast: true }],
    ...ablate.map((signal): [string, Partial<Options>] => [
      `fast, no ${signal}`,
      { fast: true, weights: weightsWithout(signal) },
    ]),
  ];
}

function savedResults(): [Protocol, Tally][] {
  return Object.entries(SUITES).flatMap(([name, { protocols }]) => {
    const path = join(SAVED, `${name}.json`);
    const tallies: Tally[] = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : [];
    return tallies.map((tally, at): [Protocol, Tally] => [protocols[at], tally]);
  });
}
