import { parseArgs } from "node:util";
import type { Engine } from "../core/engine.ts";
import { DAY } from "../core/forgetting/strength.ts";
import { frameMemories } from "../core/injection/frame.ts";
import { PROMPT_RECALL } from "../core/injection/prompt-recall.ts";
import type { Caller } from "../core/model/caller.ts";
import { estimateTokens } from "../core/recall/pack.ts";
import { pairing, percent } from "../eval/report/wording.ts";
import { mean, signTest } from "../eval/statistics.ts";
import { EngineStore } from "./quality/engine-store.ts";
import { tableOf } from "./quality/report.ts";
import { type Claim, type Day, diary } from "./year/diary.ts";

const FIRST_MONDAY = Date.parse("2025-01-06T09:00:00Z");
const WORKING_HOURS = DAY / 3;

const POLICIES = {
  "No forgetting": { forgetting: "off", ranking: "default" },
  Classic: { forgetting: "delete", ranking: "classic" },
  Default: { forgetting: "fade", ranking: "default" },
} as const;
type Policy = (typeof POLICIES)[keyof typeof POLICIES];

const RECALLS = { "The prompt hook": PROMPT_RECALL, "An explicit recall": { k: 5, fast: true } };
type Recall = (typeof RECALLS)[keyof typeof RECALLS];

interface Answer {
  readonly outcome: "right" | "stale" | "none";
  readonly tokens: number;
  readonly isCurrentWork: boolean;
}

interface Year {
  readonly answers: Answer[];
  /** How many memories are in view at its end. */
  readonly active: number;
}

/** The reader is a rule, not a model: it believes the first result that speaks of the fact. */
async function live(
  engine: Engine,
  days: readonly Day[],
  { forgetting, ranking }: Policy,
  recall: Recall,
): Promise<Year> {
  const user = crypto.randomUUID();
  const at = (now: number): Caller => ({ channel: "mcp", user, now });
  const claims = new Map<string, Claim | undefined>(
    days.flatMap(({ said }) => said.map(({ content, claim }) => [content, claim])),
  );
  const answers: Answer[] = [];
  for (const { number, said, asked } of days) {
    const morning = FIRST_MONDAY + number * DAY;
    await engine.call("maintain", { forgetting }, { ...at(morning), channel: "shell" });
    for (const { query, truth, isCurrentWork } of asked) {
      const { memories } = await engine.call("recall", { query, ranking, ...recall }, at(morning));
      await engine.settled();
      const believed = memories.map(({ content }) => claims.get(content)).find((claim) => claim?.fact === truth.fact);
      const outcome = believed === undefined ? "none" : believed.value === truth.value ? "right" : "stale";
      answers.push({ outcome, tokens: estimateTokens(frameMemories(memories, "UTC")), isCurrentWork });
    }
    for (const [turn, { content, kind }] of said.entries()) {
      await engine.call(
        "remember",
        { content, kind },
        at(morning + Math.round(((turn + 1) * WORKING_HOURS) / said.length)),
      );
    }
  }
  const { total } = await engine.call("list", { limit: 0 }, at(FIRST_MONDAY + 365 * DAY));
  return { answers, active: total };
}

function rowOf(name: string, { answers, active }: Year): string[] {
  const share = (outcome: Answer["outcome"], among = answers): string =>
    percent(mean(among.map((answer) => Number(answer.outcome === outcome))) ?? null);
  const older = answers.filter(({ isCurrentWork }) => !isCurrentWork);
  const tokens = mean(answers.map((answer) => answer.tokens)) ?? 0;
  return [
    name,
    share("right"),
    share("stale"),
    share("none"),
    share("right", older),
    tokens.toFixed(0),
    String(active),
  ];
}

/** `year [--seed TEXT]`: the same simulated year under each way of forgetting, through the real engine. */
export async function run(args: string[]): Promise<void> {
  const { values } = parseArgs({ args, options: { seed: { type: "string", default: "1" } } });
  const days = [...diary(values.seed)];
  const said = days.flatMap((day) => day.said);
  console.log(
    `${days.length} working days, ${said.length} writes, ${days.flatMap((day) => day.asked).length} questions`,
  );
  await using store = await EngineStore.open();
  // In bulk, which is quicker than one at a time. The cache then has them.
  await store.engine.ports.embedder.embed(
    said.map(({ content }) => content),
    { bulk: true },
  );

  for (const [title, recall] of Object.entries(RECALLS)) {
    const years: Record<string, Year> = {};
    for (const [name, policy] of Object.entries(POLICIES)) years[name] = await live(store.engine, days, policy, recall);
    const header = [title, "Right", "Stale", "No answer", "Right, on older work", "Tokens", "In view"];
    console.log(
      `\n${tableOf(
        header,
        Object.entries(years).map(([name, year]) => rowOf(name, year)),
      )}`,
    );
    const [kept, faded] = [years["No forgetting"], years.Default].map(({ answers }) =>
      answers.map(({ outcome }) => Number(outcome === "right")),
    );
    console.log(`Default against no forgetting: ${pairing(signTest(kept.map((score, at) => [score, faded[at]])))}`);
  }
}
