/** Real Claude Code against a scripted model: what one session did must reach the requests of the next. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { installClient } from "./clients/install.ts";
import { report, runChecks } from "./clients/report.ts";
import { claudeEnvironment, isolateNetwork, MEMORY, Sandbox } from "./clients/sandbox.ts";
import { startScriptedModel, type Turn } from "./clients/scripted-model.ts";

const REQUEST = "The checkout times out when the cart has over 50 items";
const OPEN = "add an index on cart_id";
const NOTE = "Amounts are kept in cents";
const RULE = "Never force-push to main";
const TASK = "Count the files of this project";
const FAILS: Turn = { tool: "Bash", input: { command: "git status --terse" } };
const WORKS: Turn = { tool: "Bash", input: { command: "git status --short" } };

async function checkWork(): Promise<void> {
  let turns: Turn[] = [];
  // A request that offers no tools is the client's own, such as for a title.
  await using model = startScriptedModel((request) => (request.includes('"Bash"') && turns.shift()) || "Done.");
  await using sandbox = new Sandbox();
  const file = join(sandbox.project, "prices.py");
  const rules = join(sandbox.home, "rules.jsonl");
  writeFileSync(file, "CENTS = 100\n");
  writeFileSync(rules, JSON.stringify({ content: RULE, kind: "rule", approved: true }));
  await sandbox.run(["git", "init", "-q", "-b", "fix/timeout"]);
  await sandbox.memory("setup", "claude-code", "--yes");
  await sandbox.memory("remember", NOTE, "--path", "prices.py");
  await sandbox.run([MEMORY, "import", rules, "--trust"]);

  async function session(prompt: string, script: Turn[]): Promise<string[]> {
    const before = model.requests.length;
    turns = script;
    const command = [installClient("claude"), "--allowedTools=Bash,Read,Agent", "-p", prompt];
    await sandbox.run(command, { env: claudeEnvironment(model.url) });
    return model.requests.slice(before).filter((request) => request.includes('"Bash"'));
  }

  await session(REQUEST, [FAILS, WORKS, `The price lookup is one query now. Still to do: ${OPEN}.`]);
  const subagent = { description: "Count files", prompt: TASK, subagent_type: "general-purpose" };
  const [first, failed, read, ...rest] = await session("go on", [
    FAILS,
    { tool: "Read", input: { file_path: file } },
    { tool: "Agent", input: subagent },
  ]);
  const lesson = "What worked: `git status --short`";
  const subagents = rest.filter((request) => request.includes(TASK) && !request.includes(REQUEST));
  report("the handoff is in the first request", first.includes(REQUEST) && first.includes(OPEN));
  report("the lesson comes after the failure", !first.includes(lesson) && failed.includes(lesson));
  report("the file's note comes after it is read", !failed.includes(NOTE) && read.includes(NOTE));
  report("the subagent's first request has the rule", subagents[0]?.includes(RULE) === true);
}

export async function run(args: string[]): Promise<void> {
  installClient("claude");
  isolateNetwork();
  await runChecks({ work: checkWork }, args);
}
