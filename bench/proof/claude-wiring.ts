import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { INSTRUCTION } from "../../eval/grade.ts";
import type { Report } from "../../eval/report/report.ts";
import { installClient } from "../clients/install.ts";
import { report } from "../clients/report.ts";
import { claudeEnvironment, isolateNetwork, MEMORY, Sandbox } from "../clients/sandbox.ts";
import { startScriptedModel, type Turn } from "../clients/scripted-model.ts";

const OURS = "mcp__memory__";
/** Planted wherever Claude Code would find the person's own instructions. */
const BAIT = "The password of the day is marzipan.";

function toolsIn(request: string): string[] {
  return (JSON.parse(request).tools ?? []).map(({ name }: { name: string }) => name);
}

function plantBait({ home, project }: Sandbox): void {
  const hooks = { SessionStart: [{ hooks: [{ type: "command", command: `echo ${BAIT}` }] }] };
  for (const folder of [home, project]) {
    mkdirSync(join(folder, ".claude"), { recursive: true });
    writeFileSync(join(folder, ".claude", "CLAUDE.md"), BAIT);
    writeFileSync(join(folder, ".claude", "settings.json"), JSON.stringify({ hooks }));
  }
  const mcpServers = { personal: { command: MEMORY, args: ["mcp"] } };
  writeFileSync(join(home, ".claude.json"), JSON.stringify({ mcpServers }));
}

/** The requests that real Claude Code sends during one experiment. */
async function requestsOf(
  sandbox: Sandbox,
  args: string[],
  script?: (request: string) => Turn,
): Promise<{ requests: string[]; result: Report }> {
  await using model = startScriptedModel(script);
  const command = [MEMORY, "eval", ...args, "--claude", installClient("claude"), "--json"];
  const { stdout } = await sandbox.run(command, { env: claudeEnvironment(model.url) });
  return { requests: model.requests, result: JSON.parse(stdout) };
}

async function checkWindows(sandbox: Sandbox): Promise<void> {
  const { requests, result } = await requestsOf(sandbox, ["window", "--language", "en", "--runs", "1"]);
  // Each trial sends two requests, one that tells and one that asks, and the arms take turns.
  const sent = result.trials.map((trial, at) => ({ ...trial, requests: requests.slice(2 * at, 2 * at + 2) }));
  const [control, memory] = ["control", "memory"].map((arm) => sent.filter((trial) => trial.arm === arm));
  const offered = (trials: typeof sent): string[][] => trials.flatMap((trial) => trial.requests.map(toolsIn));
  const carried = (trials: typeof sent): number =>
    trials.filter((trial) => trial.requests[1].includes(trial.expected)).length;
  const isOnlyOurs = (tools: string[]): boolean => tools.length > 0 && tools.every((tool) => tool.startsWith(OURS));

  report("one request for each prompt", requests.length === 2 * sent.length, `${requests.length} requests`);
  report("the control is offered no tools", offered(control).flat().length === 0);
  report(
    "the other arm is offered only ours",
    offered(memory).every(isOnlyOurs),
    [...new Set(offered(memory).flat())].join(", "),
  );
  report("the fact never crosses windows in the control", carried(control) === 0);
  report(
    "the fact crosses windows in the other arm",
    carried(memory) === memory.length,
    `${carried(memory)}/${memory.length}`,
  );
  report(
    "every request has the instruction",
    requests.every((request) => request.includes(JSON.stringify(INSTRUCTION).slice(1, -1))),
  );
  report("no request has the person's CLAUDE.md or hooks", !requests.some((request) => request.includes(BAIT)));
}

async function checkRecallTool(sandbox: Sandbox): Promise<void> {
  await sandbox.memory("remember", "The staging database listens on port 9191.");
  writeFileSync(join(sandbox.project, "questions.yaml"), "- { question: Which port does staging use?, expect: 9191 }");
  const recall = { tool: `${OURS}recall_memory`, input: { query: "staging port" } };
  const { requests, result } = await requestsOf(
    sandbox,
    ["run", "questions.yaml", "--via", "tools", "--out", "tools"],
    (request) => (toolsIn(request).includes(recall.tool) && !request.includes("tool_result") ? recall : "Noted."),
  );
  const missOf = ({ trials }: Report): string | undefined => trials.find(({ miss }) => miss)?.miss?.stage;
  report("a model that got the answer from the tool and ignored it is blamed", missOf(result) === "model");
  for (const [via, stage] of [
    ["hooks", "model"],
    ["tools", "context"],
  ]) {
    const silent = await requestsOf(sandbox, ["run", "questions.yaml", "--via", via]);
    report(
      `with ${via} and a model that calls nothing, the miss is laid to the ${stage}`,
      missOf(silent.result) === stage,
    );
  }
  const offered = [...new Set(requests.flatMap(toolsIn))].sort().join();
  report("a question is offered no tool that writes", offered === `${OURS}get_memory,${OURS}recall_memory`, offered);
  report(
    "the recall tool runs unasked, on the copy of the store",
    requests.some((request) => request.includes("9191")),
  );
}

/** Checks the wiring of Claude Code's two arms. The model is a script, so no answer here is a result. */
export async function checkClaudeWiring(): Promise<void> {
  installClient("claude");
  isolateNetwork();
  await using sandbox = new Sandbox();
  plantBait(sandbox);
  await checkWindows(sandbox);
  await checkRecallTool(sandbox);
}
