import { parseArgs } from "node:util";
import type { Engine } from "../core/engine.ts";
import type { Caller } from "../core/model/caller.ts";
import type { MemoryRecord } from "../core/model/records.ts";
import { wilson } from "../eval/statistics.ts";
import { ASKED_AT, codingNotes } from "./coding/coding-set.ts";
import { fit } from "./facts/fit.ts";
import { type Label, PARTS, type Pair, readPairs } from "./facts/pairs.ts";
import { readData } from "./quality/dataset.ts";
import { EngineStore } from "./quality/engine-store.ts";

interface Outcome extends Pair {
  readonly fate: "replaced" | "marked" | "reinforced" | "unmarked";
}

const OTHERS = ["coding", "memorycode"];

/**
 * facts [PART | coding | memorycode]... [--data FOLDER] [--mistakes] [--fit]
 * `--mistakes` lists what went wrong, but held-out pairs are only ever counted. `--fit` fits the judge again.
 */
export async function run(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { data: { type: "string", default: "data" }, mistakes: { type: "boolean" }, fit: { type: "boolean" } },
  });
  const known = [...PARTS, ...OTHERS];
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown) throw new Error(`There is no part "${unknown}". Choose from ${known.join(", ")}.`);
  await using store = await EngineStore.open();
  if (values.fit) return await fit(store.engine.ports.embedder);

  const wanted = positionals.length > 0 ? positionals : known;
  for (const part of PARTS.filter((part) => wanted.includes(part))) {
    const outcomes: Outcome[] = [];
    for (const pair of readPairs(part)) outcomes.push(await outcomeOf(store.engine, pair, newCaller()));
    report(`${part}, each pair alone`, outcomes, values.mistakes && part.startsWith("development"));
  }
  if (wanted.includes("coding")) await amongCodingNotes(store.engine, values.mistakes);
  if (wanted.includes("memorycode")) await changedRules(store, values.data, values.mistakes);
}

function newCaller(): Caller {
  return { channel: "shell", user: crypto.randomUUID(), now: Date.parse(ASKED_AT) };
}

/** Stores both texts through `remember`, and tells what the second did to the first. */
async function outcomeOf(engine: Engine, pair: Pair, caller: Caller): Promise<Outcome> {
  const { id } = await engine.call("remember", { content: pair.older }, caller);
  const { action, replaced, conflicts } = await engine.call("remember", { content: pair.newer }, caller);
  const isIn = (memories: readonly { id: number }[]): boolean => memories.some((memory) => memory.id === id);
  const fate = isIn(replaced)
    ? "replaced"
    : isIn(conflicts)
      ? "marked"
      : action === "reinforce"
        ? "reinforced"
        : "unmarked";
  return { ...pair, fate };
}

function report(title: string, outcomes: readonly Outcome[], withMistakes = false): void {
  const share = (name: string, label: Label, ...fates: Outcome["fate"][]): void => {
    const labelled = outcomes.filter((outcome) => outcome.label === label);
    if (labelled.length > 0)
      printShare(name, labelled.filter(({ fate }) => fates.includes(fate)).length, labelled.length);
  };
  console.log(`\n${title} (95% Wilson intervals)`);
  share("updates replaced or marked", "replace", "replaced", "marked");
  share("updates replaced", "replace", "replaced");
  share("updates dropped as repeats", "replace", "reinforced");
  share("true facts hidden", "keep", "replaced", "reinforced");
  share("true facts marked", "keep", "marked");
  share("repeats reinforced", "reinforce", "reinforced");
  const right = { replace: ["replaced", "marked"], keep: ["unmarked"], reinforce: ["reinforced"] };
  for (const { label, fate, older, newer } of withMistakes ? outcomes : []) {
    if (!right[label].includes(fate)) console.log(`  ${fate}, labelled ${label}: ${older} | ${newer}`);
  }
}

function printShare(name: string, count: number, total: number): void {
  const { low, high } = wilson(count, total);
  console.log(
    `  ${name.padEnd(34)} ${(count / total).toFixed(3)}  [${low.toFixed(3)}, ${high.toFixed(3)}]  ${count}/${total}`,
  );
}

/** The coding notes are all true together, so each mark among them is wrong. Then the held-out pairs join them. */
async function amongCodingNotes(engine: Engine, withMistakes = false): Promise<void> {
  const [caller, notes] = [newCaller(), codingNotes()];
  for (const { content, kind, created_at } of notes)
    await engine.call("remember", { content, kind, at: created_at }, caller);
  const { conflicts } = await engine.call("conflict.list", {}, caller);
  const { states } = await engine.call("count", {}, caller);
  console.log("\nCoding notes, stored one by one");
  printShare("marked", conflicts.length, notes.length);
  printShare("replaced", states.superseded, notes.length);
  for (const { older, newer } of withMistakes ? conflicts : []) console.log(`  ${older.content} | ${newer.content}`);

  const outcomes: Outcome[] = [];
  for (const pair of readPairs("held-out-notes")) outcomes.push(await outcomeOf(engine, pair, caller));
  report("held-out-notes, all in that store", outcomes);
}

interface ChangedRules {
  stores: { records: MemoryRecord[]; questions: { question: string; gold: string[]; stale?: string[] }[] }[];
}

/** Asks for each rule that changed over a long mentorship. The current form must come, and before any stale one. */
async function changedRules(store: EngineStore, folder: string, withMistakes = false): Promise<void> {
  const leads: boolean[] = [];
  for (const { records, questions } of readData<ChangedRules>(folder, "real/memorycode.json.gz").stores) {
    const ask = await store.load(records);
    for (const { question, gold, stale = [] } of questions.filter(({ stale }) => stale?.length)) {
      const refs = (await ask({ query: question, type: "update", tuned: false, evidence: gold }, { k: 5 })).map(
        ({ ref }) => ref ?? "",
      );
      const isAhead = gold.includes(refs.find((ref) => gold.includes(ref) || stale.includes(ref)) ?? "");
      leads.push(isAhead);
      if (withMistakes && !isAhead) console.log(`  ${question} Wanted ${gold}, got ${refs}`);
    }
  }
  console.log("\nMemoryCode");
  printShare("current rule ahead of every stale", leads.filter(Boolean).length, leads.length);
}
