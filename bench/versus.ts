/** Times an older executable beside this one, on a home that the older one wrote and on a history that both import. */
import { cpSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { isMereQuestion } from "../core/language/question.ts";
import { BINARY, Home, until } from "../tests/support/home.ts";
import { bytesUnder, killDaemon } from "../tests/support/system.ts";
import { atRest, residentMegabytes } from "./speed/process-use.ts";
import { Report } from "./speed/report.ts";
import { type Corpus, readCorpus, recordOf } from "./speed/stores.ts";
import { interleaved, spreadOf, timedProcess } from "./speed/timing.ts";

const SIZE = 10_000;
const HOUR = 3_600_000;

/** An executable with a home of its own. */
class Side {
  readonly home = new Home({ MEMORY_IDLE_SECONDS: "3600" });
  readonly #executable: string;

  constructor(executable: string) {
    this.#executable = executable;
  }

  time(args: string[], stdin?: string): Promise<number> {
    const { env, dir: cwd } = this.home;
    return timedProcess([this.#executable, ...args], { env, cwd, stdin: stdin ? Buffer.from(stdin) : undefined });
  }

  async restingMegabytes(): Promise<number> {
    const { stdout } = Bun.spawnSync([this.#executable, "status", "--json"], { env: this.home.env });
    const { pid } = JSON.parse(stdout.toString());
    await atRest(pid);
    return residentMegabytes(pid);
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.time(["stop"]);
    await this.home.dispose();
  }
}

/** versus --from EXECUTABLE [--data FOLDER] [--history FOLDER] */
export async function run(args: string[]): Promise<void> {
  const options = { from: { type: "string" }, data: { type: "string" }, history: { type: "string" } } as const;
  const { from, data, history } = parseArgs({ args, options }).values;
  if (!from || !(data || history))
    throw new Error("Name the older executable with --from, and give --data, --history or both.");
  const report = new Report();
  if (data) await onOneStore(report, resolve(from), readCorpus(data));
  if (history) await onOneHistory(report, resolve(from), resolve(history));
  report.print();
  if (report.missed > 0) process.exitCode = 1;
}

async function onOneStore(report: Report, older: string, { texts, queries }: Corpus): Promise<void> {
  await using old = new Side(older);
  await using ours = new Side(BINARY);
  const lines = texts.slice(0, SIZE).map((text, at) => JSON.stringify(recordOf(text, at)));
  await old.time(["import", old.home.write("memories.jsonl", lines.join("\n"))]);
  await old.time(["stop"]);
  cpSync(old.home.path, ours.home.path, { recursive: true });
  await moveToNewEmbedder(report, ours.home, queries[0]);

  const compare = async (name: string, rounds: number, sample: (side: Side, round: number) => Promise<number>) => {
    const times = await interleaved(rounds, { older: (at) => sample(old, at), this: (at) => sample(ours, at) });
    report.times(times, `: ${name}`);
    return times.this.median / times.older.median;
  };
  const cold = await compare("first recall", 7, async (side, round) => {
    await side.time(["stop"]);
    const time = await side.time(["recall", queries[round], "--peek"]);
    await side.time(["stop"]);
    return time;
  });
  report.target("First recall with no daemon ÷ the older one's", cold, "≤", 1.25);

  for (const side of [old, ours]) await side.restingMegabytes();
  const fast = await compare("recall --fast", 80, (side, at) => side.time(["recall", queries[at], "--fast"]));
  report.target("`recall --fast` ÷ the older one's", fast, "≤", 1.15);
  const recall = await compare("recall", 80, (side, at) => side.time(["recall", queries[100 + at]]));
  report.target("`recall` ÷ the older one's", recall, "≤", 1.15);
  const hook = await compare("prompt hook", 80, (side, at) => {
    const event = { session_id: `session-${Math.floor(at / 8)}`, cwd: side.home.dir, prompt: queries[200 + at] };
    return side.time(["hook", "prompt"], JSON.stringify({ ...event, hook_event_name: "UserPromptSubmit" }));
  });
  report.target("The prompt hook ÷ the older one's", hook, "≤", 1.15);
  const unseen = texts.slice(-400).filter((text) => !isMereQuestion(text));
  const remember = await compare("remember", 80, (side, at) => side.time(["remember", "--", unseen[at]]));
  report.target("`remember` ÷ the older one's", remember, "≤", 1.5);

  const [before, now] = [await old.restingMegabytes(), await ours.restingMegabytes()];
  report.figure("the daemon at rest, older and this", `${before.toFixed(0)} and ${now.toFixed(0)} MB`);
  report.target("The daemon at rest ÷ the older one's", now / before, "≤", 1);
}

const unembeddedIn = async (home: Home): Promise<number> => (await home.json(["status"])).unembedded;

async function untilEmbedded(home: Home): Promise<void> {
  await until(() => Bun.sleep(2000).then(async () => (await unembeddedIn(home)) === 0), HOUR);
}

/** The first recall in an older home, and then its embedding, with a kill on the way. */
async function moveToNewEmbedder(report: Report, home: Home, query: string): Promise<void> {
  const start = performance.now();
  const { memories, partial } = await home.json(["recall", query, "--peek"]);
  const seconds = (): string => `${((performance.now() - start) / 1000).toFixed(1)} s`;
  report.figure("first recall in the older home", `${memories.length} found in ${seconds()}. ${partial?.join(" ")}`);
  const total = (await home.json(["status"])).memories;
  await until(() => Bun.sleep(2000).then(async () => (await unembeddedIn(home)) < 0.7 * total), HOUR);
  await killDaemon(home);
  report.figure("left to embed after a kill", `${await unembeddedIn(home)} of ${total}`);
  await untilEmbedded(home);
  report.figure("all embedded after", seconds());
  report.target("Memories lost on the way", total - (await home.json(["status"])).memories, "≤", 0);
}

async function onOneHistory(report: Report, older: string, history: string): Promise<void> {
  await using old = new Side(older);
  await using ours = new Side(BINARY);
  const importing = ["import", history, "--format", "claude-code"];
  const before = await old.time(importing);
  await old.time(["stop"]);
  const now = await ours.time([...importing, "--background"]);
  report.figure("import, older; and this with --background", `${before.toFixed(0)} and ${now.toFixed(0)} ms`);
  report.target("The older import's time ÷ `import --background`'s", before / now, "≥", 15);

  const questions = ["why did the tests fail", "how is the config loaded", "what did we decide about logging"];
  const recalls = async (): Promise<number[]> => {
    const times: number[] = [];
    for (let round = 0; round < 60; round++, await Bun.sleep(200))
      times.push(await ours.time(["recall", `${questions[round % 3]} ${round}`, "--all-projects", "--peek"]));
    return times;
  };
  const during = spreadOf(await recalls());
  report.figure("left to embed after those recalls", String(await unembeddedIn(ours.home)));
  await untilEmbedded(ours.home);
  await ours.restingMegabytes();
  const quiet = spreadOf(await recalls());
  report.times({ "recall, while embedding": during, "recall, quiet": quiet });
  report.target("A recall while embedding, p95 ÷ a quiet one's median", during.p95 / quiet.median, "≤", 5);
  await ours.time(["stop"]);
  report.figure("the older home", `${Math.round(bytesUnder(old.home.path) / 1e6)} MB`);
  report.target("The home, MB", bytesUnder(ours.home.path) / 1e6, "≤", 180);
}
