/**
 * Fits the weights in core/recall/fitted.json on the tuning halves of all suites. To show how they fare on text that they
 * have not met, it also fits them once without each source, and scores that source's suites.
 */
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { deserialize, serialize } from "node:v8";
import type { Embedder } from "../core/ports/models.ts";
import { FITTED, WEIGHTS } from "../core/recall/features.ts";
import { MEASURES } from "../core/recall/floor.ts";
import { ROOT } from "../scripts/paths.ts";
import { openCachedModels } from "./cached-models.ts";
import { Random } from "./coding/random.ts";
import { type Asked, askedOf, examplesOf, headlineOf } from "./quality/examples.ts";
import { evidenceOf, fitFloor, type Judged, judgedOf } from "./quality/floor-examples.ts";
import { type Example, fitWeights } from "./quality/regression.ts";
import { tableOf } from "./quality/report.ts";
import { SUITES } from "./quality/suites.ts";
import { percent } from "./quality/tally.ts";

const FITTED_FILE = join(ROOT, "core/recall/fitted.json");
const CACHE = join(ROOT, ".cache/bench/features");
/** The code that the features depend on. */
const SOURCES = ["core/{recall,search}/*.ts", "bench/{coding,quality}/**/*", "models/identity.ts"];

const PENALTY = 1e-3;
const RESAMPLES = 10;
/** The share of off-topic queries that each bar stops. A prompt's reader did not ask, so a wrong answer costs more there. */
const SILENT = { asked: 0.92, automatic: 0.98 };

/** fit [--data FOLDER] [--seed TEXT] [--write] */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({
    args,
    options: {
      data: { type: "string", default: "data" },
      seed: { type: "string", default: "1" },
      write: { type: "boolean" },
    },
  });
  const models = await openCachedModels();
  const asked = new Map<string, Asked[]>();
  for (const name of Object.keys(SUITES)) asked.set(name, await cachedFeatures(name, values.data, models.embedder));
  const score = fitScore(asked, new Random(values.seed));
  const judged = await judgedOf(values.data, models.embedder, { ...WEIGHTS, ...score });
  await models.close();
  const fitted = { score, ...fitRelevance(judged) };
  if (values.write) writeFileSync(FITTED_FILE, `${JSON.stringify(fitted, null, 2)}\n`);
}

function fitScore(asked: Map<string, Asked[]>, random: Random): Record<string, number> {
  const examples = new Map([...asked].map(([name, all]) => [name, tuningExamples(all)]));
  const without = (source?: string): Example[] =>
    [...examples].flatMap(([name, own]) => (SUITES[name].source === source ? [] : own));
  const fit = (some: Example[]): number[] => fitWeights(some, FITTED.length, PENALTY);

  const all = without();
  const weights = fit(all).map(rounded);
  const resampled = Array.from({ length: RESAMPLES }, () => fit(all.map(() => random.pick(all))));
  const errorOf = (at: number): number =>
    Math.hypot(...resampled.map((each) => each[at] - weights[at])) / Math.sqrt(RESAMPLES);
  console.log(
    tableOf(
      ["Feature", "Weight", "Standard error"],
      FITTED.map((name, at) => [name, weights[at].toFixed(2), errorOf(at).toFixed(2)]),
    ),
  );

  const sources = new Set(Object.values(SUITES).map(({ source }) => source));
  const unseen = new Map([...sources].map((source) => [source, fit(without(source))]));
  const rows = [...asked].map(([name, questions]) => {
    const {
      source,
      protocols: [protocol],
    } = SUITES[name];
    const half = (isTuned: boolean): Asked[] => questions.filter(({ question }) => question.tuned === isTuned);
    const figures = [
      ...[half(true), half(false), questions].map((some) => headlineOf(protocol, some, weights)),
      headlineOf(protocol, questions, unseen.get(source) ?? weights),
    ];
    return [name, Object.keys(protocol.measures)[0], ...figures.map(percent)];
  });
  console.log("\nBy the score alone: no reranker, graph or floor, and no two-hop questions.\n");
  console.log(tableOf(["Suite", "Measure", "Tuning half", "Other half", "All", "All, its source left out"], rows));
  return Object.fromEntries(FITTED.map((name, at) => [name, weights[at]]));
}

function fitRelevance(judged: readonly Judged[]): Record<"floor" | "bars", Record<string, number>> {
  const weights = fitFloor(judged.filter(({ tuned }) => tuned)).map(rounded);
  const bars: Record<string, number> = {};
  const rows = Object.entries(SILENT).flatMap(([recall, share]) => {
    const own = judged.filter(({ automatic }) => automatic === (recall === "automatic"));
    const offTopic = own.filter(({ tuned, onTopic }) => tuned && !onTopic).map((each) => evidenceOf(each, weights));
    const bar = rounded(offTopic.sort((a, b) => a - b)[Math.floor(share * offTopic.length)]);
    bars[recall] = bar;
    return [
      ...Map.groupBy(
        own.filter(({ tuned }) => !tuned),
        ({ size }) => size,
      ),
    ].map(([size, some]) => {
      const right = [true, false].map((wanted) => {
        const alike = some.filter(({ onTopic }) => onTopic === wanted);
        return percent(alike.filter((each) => evidenceOf(each, weights) >= bar === wanted).length / alike.length);
      });
      return [recall, Number.isFinite(size) ? String(size) : "all", ...right];
    });
  });
  const floor = Object.fromEntries(MEASURES.map((name, at) => [name, weights[at]]));
  console.log(`\nThe floor, on the other halves: ${JSON.stringify({ ...floor, ...bars })}\n`);
  console.log(tableOf(["Recall", "Memories", "On topic, passes", "Off topic, stopped"], rows));
  return { floor, bars };
}

function rounded(weight: number): number {
  return Number(weight.toFixed(2));
}

/** A suite counts by the root of its size, so that the largest does not decide everything. */
function tuningExamples(asked: readonly Asked[]): Example[] {
  const tuned = asked.filter(({ question }) => question.tuned);
  return tuned.flatMap(examplesOf).map((example) => ({ ...example, weight: example.weight / Math.sqrt(tuned.length) }));
}

async function cachedFeatures(name: string, folder: string, embedder: Embedder): Promise<Asked[]> {
  const hash = createHash("sha256").update(folder);
  for (const file of SOURCES.flatMap((pattern) => [...new Bun.Glob(pattern).scanSync(ROOT)].sort()))
    hash.update(readFileSync(join(ROOT, file)));
  const [key, path] = [hash.digest("hex"), join(CACHE, name)];
  const saved = existsSync(path) ? deserialize(readFileSync(path)) : undefined;
  if (saved?.key === key) return saved.asked;

  console.error(`Reading the features of ${name}…`);
  const asked = await askedOf(SUITES[name], folder, embedder);
  mkdirSync(CACHE, { recursive: true });
  writeFileSync(path, serialize({ key, asked }));
  return asked;
}
