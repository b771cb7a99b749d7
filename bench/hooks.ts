import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkHugeTranscript } from "./clients/huge-transcript.ts";
import { report, runChecks } from "./clients/report.ts";
import { MEMORY, Sandbox } from "./clients/sandbox.ts";
import { ASKED_AT, type CodingPrompt, codingNotes, codingPrompts } from "./coding/coding-set.ts";
import { interleaved, spreadOf, timed } from "./speed/timing.ts";

const env = { MEMORY_NOW: ASKED_AT };
const TIMED_PROMPTS = 100;
const COLD_STARTS = 5;
const SHORT_WORDS = 4;
/** They only steer the work, though the notes have much to say about commits and tests. */
const ROUTINE = [
  "commit",
  "go ahead",
  "commit and push",
  "push it",
  "run the tests",
  "fix it",
  "open a PR",
  "merge",
  "lgtm",
  "закоммить",
];

/** What the prompt hook gives the model, in a session of its own. */
async function injected(sandbox: Sandbox, prompt: string): Promise<string> {
  const stdin = JSON.stringify({ session_id: crypto.randomUUID(), cwd: sandbox.project, prompt });
  const { stdout } = await sandbox.run([MEMORY, "hook", "prompt"], { stdin, env });
  return JSON.parse(stdout || "{}").hookSpecificOutput?.additionalContext ?? "";
}

async function checkRelevance(sandbox: Sandbox): Promise<void> {
  const { memories } = await sandbox.memory<{ memories: { id: number; ref: string }[] }>("list", "--limit", "100000");
  const ids = new Map(memories.map(({ ref, id }) => [ref, id]));
  const results: (CodingPrompt & { right: boolean })[] = [];
  for (const each of codingPrompts()) {
    const context = await injected(sandbox, each.prompt);
    const right =
      each.needs.length === 0 ? context === "" : each.needs.some((ref) => context.includes(`[#${ids.get(ref)} `));
    results.push({ ...each, right });
  }
  const share = (some: typeof results): number => some.filter(({ right }) => right).length / some.length;
  const percent = (some: typeof results): string => `${(100 * share(some)).toFixed(1)}% of ${some.length}`;
  for (const [check, needy, target] of [
    ["the needed memory is injected", true, 0.85],
    ["an off-topic prompt gets nothing", false, 0.95],
  ] as const) {
    const some = results.filter(({ needs }) => needs.length > 0 === needy);
    report(
      check,
      share(some) >= target,
      `${percent(some)} (held-out half: ${percent(some.filter(({ split }) => split === "held-out"))}; up to ${SHORT_WORDS} words: ${percent(some.filter(({ prompt }) => prompt.split(" ").length <= SHORT_WORDS))})`,
    );
  }
}

async function checkRoutine(sandbox: Sandbox): Promise<void> {
  const answered: string[] = [];
  for (const prompt of ROUTINE) if (await injected(sandbox, prompt)) answered.push(prompt);
  report("a routine prompt gets nothing", answered.length === 0, answered.join(", ") || `all ${ROUTINE.length}`);
}

async function checkCost(sandbox: Sandbox): Promise<void> {
  const prompts = codingPrompts().filter((_, at) => at % 2 === 0);
  const call = (event: string, fields: object): Promise<unknown> => {
    const stdin = JSON.stringify({ session_id: "timed", cwd: sandbox.project, tool_response: {}, ...fields });
    return sandbox.run([MEMORY, "hook", event], { stdin, env });
  };
  const file_path = join(sandbox.project, "unknown.txt");
  const { hook, recall, ...tools } = await interleaved(TIMED_PROMPTS, {
    hook: (round) => timed(() => injected(sandbox, prompts[round].prompt)),
    recall: (round) => timed(() => sandbox.run([MEMORY, "recall", "--fast", "--", prompts[round].prompt], { env })),
    Read: () => timed(() => call("tool", { tool_name: "Read", tool_input: { file_path } })),
    Edit: () => timed(() => call("tool", { tool_name: "Edit", tool_input: { file_path } })),
    Bash: () => timed(() => call("tool", { tool_name: "Bash", tool_input: { command: "npm test -- --run cart" } })),
  });
  const ratio = hook.median / recall.median;
  const detail = `${ratio.toFixed(2)} (medians of ${TIMED_PROMPTS}: ${hook.median.toFixed(0)} ms and ${recall.median.toFixed(0)} ms)`;
  report("the prompt hook costs at most 1.5 fast recalls", ratio <= 1.5, detail);
  for (const [tool, { median }] of Object.entries(tools)) {
    const share = median / hook.median;
    report(
      `a silent hook after ${tool} costs at most half a prompt hook`,
      share <= 0.5,
      `${share.toFixed(2)} (${median.toFixed(0)} ms)`,
    );
  }
}

async function checkColdStart(sandbox: Sandbox): Promise<void> {
  const times: number[] = [];
  let served = 0;
  const [{ content }] = codingNotes().filter(({ kind }) => kind === "note");
  for (let round = 0; round < COLD_STARTS; round++) {
    await sandbox.memory("stop");
    times.push(await timed(async () => (served += Number((await injected(sandbox, content)) !== ""))));
  }
  const slowest = Math.max(...times);
  const detail = `median ${spreadOf(times).median.toFixed(0)} ms, slowest ${slowest.toFixed(0)} ms, ${served} of ${COLD_STARTS} served`;
  report("with a cold daemon it keeps its deadline of 3 s", slowest < 3300, detail);
}

async function checkPrompts(): Promise<void> {
  await using sandbox = new Sandbox();
  const file = join(sandbox.home, "notes.jsonl");
  writeFileSync(
    file,
    codingNotes()
      .map((record) => JSON.stringify(record))
      .join("\n"),
  );
  await sandbox.run([MEMORY, "import", file], { env });
  await checkRelevance(sandbox);
  await checkRoutine(sandbox);
  await checkCost(sandbox);
  await checkColdStart(sandbox);
}

const CHECKS: Record<string, () => Promise<void>> = { prompts: checkPrompts, transcript: checkHugeTranscript };

/** `hooks [prompts] [transcript]`: what dist/memory's hooks inject, what they cost, and how they take a huge transcript. */
export async function run(args: string[]): Promise<void> {
  await runChecks(CHECKS, args);
}
