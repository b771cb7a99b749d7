import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { Engine } from "../core/engine.ts";
import { Service } from "../daemon/service.ts";
import { wilson } from "../eval/statistics.ts";
import { Notices } from "../home/notices.ts";
import { readSettings } from "../home/settings.ts";
import { openCachedModels } from "./cached-models.ts";
import { type Label, PARTS, type Pair, type Part, readPairs } from "./facts/pairs.ts";

interface Outcome extends Pair {
  readonly action: Label;
  /** Whether the reply listed the older text as a conflict. */
  readonly flagged: boolean;
  readonly cosine: number;
}

/** The baseline replaces whatever is this close, which is how a store that trusts cosine alone decides. */
const BASELINE_COSINE = 0.85;

/**
 * Stores both texts of each labelled pair through `remember`, and scores what the second did to the first.
 * `--part` picks one part. `--mistakes` lists the wrong development pairs. Held-out pairs are only ever counted.
 */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: { part: { type: "string" }, mistakes: { type: "boolean" } } });
  const parts = PARTS.filter((part) => part === (values.part ?? part));
  if (parts.length === 0) throw new Error(`There is no part "${values.part}". Name ${PARTS.join(" or ")}.`);
  const home = mkdtempSync(join(tmpdir(), "memory-facts-"));
  const settings = await readSettings({}, { MEMORY_HOME: home });
  const service = await Service.open(settings, {
    notices: new Notices(home),
    onBreakdown() {},
    models: await openCachedModels(),
  });
  try {
    for (const part of parts) {
      const outcomes: Outcome[] = [];
      for (const pair of readPairs(part)) outcomes.push(await store(service.engine, pair));
      report(part, outcomes);
      if (values.mistakes && part === "development") listMistakes(outcomes);
    }
  } finally {
    await service.close();
    rmSync(home, { recursive: true, force: true });
  }
}

async function store(engine: Engine, pair: Pair): Promise<Outcome> {
  const caller = { channel: "shell", user: crypto.randomUUID() } as const;
  const [older, newer] = await engine.ports.embedder.embed([pair.older, pair.newer]);
  await engine.call("remember", { content: pair.older }, caller);
  const { action, conflicts } = await engine.call("remember", { content: pair.newer }, caller);
  return {
    ...pair,
    action: action === "replace" || action === "reinforce" ? action : "keep",
    flagged: conflicts.length > 0,
    cosine: older.reduce((sum, value, at) => sum + value * newer[at], 0),
  };
}

function report(part: Part, outcomes: readonly Outcome[]): void {
  const labelled = (label: Label): Outcome[] => outcomes.filter((outcome) => outcome.label === label);
  const replaced = ({ action }: Outcome): boolean => action === "replace";
  const reinforced = ({ action }: Outcome): boolean => action === "reinforce";
  const flagged = ({ flagged }: Outcome): boolean => flagged;
  const rows = [
    ...replacement("replacement", outcomes, replaced),
    ...replacement(
      "  English",
      outcomes.filter(({ language }) => language === "en"),
      replaced,
    ),
    ...replacement(
      "  Russian",
      outcomes.filter(({ language }) => language === "ru"),
      replaced,
    ),
    ...replacement(`baseline (cosine >= ${BASELINE_COSINE})`, outcomes, ({ cosine }) => cosine >= BASELINE_COSINE),
    row(
      "missed changes listed as conflicts",
      labelled("replace").filter((outcome) => !replaced(outcome)),
      flagged,
    ),
    row("true pairs listed as conflicts", labelled("keep"), flagged),
    row("wrong reinforcements", [...labelled("replace"), ...labelled("keep")], reinforced),
    row("repeats reinforced", labelled("reinforce"), reinforced),
  ];
  console.log(`\n${part}: ${outcomes.length} pairs (95% Wilson intervals)\n${rows.join("\n")}`);
}

function replacement(name: string, outcomes: readonly Outcome[], replaces: (outcome: Outcome) => boolean): string[] {
  const changed = ({ label }: Outcome): boolean => label === "replace";
  return [
    row(`${name} precision`, outcomes.filter(replaces), changed),
    row(`${name} recall`, outcomes.filter(changed), replaces),
  ];
}

function row(name: string, outcomes: readonly Outcome[], counts: (outcome: Outcome) => boolean): string {
  const [count, total] = [outcomes.filter(counts).length, outcomes.length];
  const { low, high } = wilson(count, total);
  const share = total === 0 ? "    -" : (count / total).toFixed(3);
  return `  ${name.padEnd(38)} ${share}  [${low.toFixed(3)}, ${high.toFixed(3)}]  ${count}/${total}`;
}

function listMistakes(outcomes: readonly Outcome[]): void {
  for (const { label, action, older, newer } of outcomes) {
    if (action !== label) console.log(`  ${action}, not ${label}: ${older} | ${newer}`);
  }
}
