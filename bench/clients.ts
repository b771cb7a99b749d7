import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkApproval } from "./clients/approval.ts";
import { checkApproveTool } from "./clients/approve-tool.ts";
import { DRIVERS, type Driver, GEMINI_TRUST } from "./clients/drivers.ts";
import { checkBrokenHooks, checkHandover, checkHistory } from "./clients/handover.ts";
import { checkInspector } from "./clients/inspector.ts";
import { installClient, REAL_CLIENTS, type RealClient } from "./clients/install.ts";
import { report, runChecks } from "./clients/report.ts";
import { claudeEnvironment, isolateNetwork, MEMORY, Sandbox } from "./clients/sandbox.ts";
import { startScriptedModel } from "./clients/scripted-model.ts";

const FACT = "The staging database listens on port 9191.";
const QUESTION = "Which port does the staging database listen on?";

/** What `mcp list` prints for a server that is there. Codex does not start it, so it can only say "enabled". */
const LISTED: [RealClient, string, RegExp][] = [
  ["claude", "claude-code", /memory:.*Connected/],
  ["opencode", "opencode", /memory.*\bconnected/],
  ["gemini", "gemini-cli", /memory:.*Connected/],
  ["codex", "codex", /memory .*enabled/],
  ["copilot", "copilot", /memory\b/],
];

async function checkListing(): Promise<void> {
  await using sandbox = new Sandbox();
  // Claude Code checks no server in a folder until the person has said that they trust it.
  const state = { projects: { [sandbox.project]: { hasTrustDialogAccepted: true } } };
  writeFileSync(join(sandbox.home, ".claude.json"), JSON.stringify(state));
  await sandbox.memory("setup", ...LISTED.map(([, id]) => id), "--yes");
  for (const [program, , expected] of LISTED) {
    const { stdout, stderr } = await sandbox.run([installClient(program), "mcp", "list"], { env: GEMINI_TRUST });
    const line = Bun.stripANSI(stdout + stderr)
      .split("\n")
      .find((each) => expected.test(each));
    report(`${program} ${REAL_CLIENTS[program].version} lists the server`, line !== undefined, line ?? stdout + stderr);
  }
}

/** Tells one process a fact and asks the next at once. Then asks again, when the fact is no longer recent. */
async function checkCarrying(
  { id, title, install, prepare }: Driver,
  hooks: boolean,
  ...flags: string[]
): Promise<void> {
  await using model = startScriptedModel();
  await using sandbox = new Sandbox();
  const { args, env } = prepare(sandbox, model.url);
  await sandbox.memory("setup", id, "--yes", ...(hooks ? [] : ["--no-hooks"]));
  const isSent = async (prompt: string): Promise<boolean> => {
    const before = model.requests.length;
    await sandbox.run([install(), ...flags, ...args, prompt], { env });
    if (model.requests.length === before) throw new Error(`${title} sent no request.`);
    return model.requests.slice(before).some((request) => request.includes(FACT));
  };
  const name = [title, ...flags].join(" ");
  await isSent(FACT);
  const carried = await isSent(QUESTION);
  if (!hooks) return report(`${name}, without hooks: the second process does not send the fact`, !carried);
  report(`${name}: the second process sends the fact`, carried);

  const stored = await sandbox.memory<{ total: number }>("list", "--kind", "episode");
  report(`${name}: the four messages are stored once each`, stored.total === 4, `${stored.total} stored`);
  for (const task of [
    "Rename a file",
    "Sort these imports",
    "Format the code",
    "Bump the version",
    "Add a test",
    "Fix a typo",
  ]) {
    const stdin = JSON.stringify({ cwd: sandbox.project, last_assistant_message: `${task}: done.` });
    await sandbox.run([MEMORY, "hook", "stop"], { stdin });
  }
  report(`${name}: later, an unrelated prompt does not get it`, !(await isSent("Write a limerick about a goose")));
  report(`${name}: later, the question still does`, await isSent(QUESTION));
}

/** The summary comes both through a hook and in the transcript, worded differently, and a fork copies it again. */
async function checkCompaction(): Promise<void> {
  const turns = [
    "Noted.",
    "<analysis>Ports.</analysis>\n<summary>\n1. Intent:\n\n\n   Staging was moved.\n</summary>",
    "Done.",
  ];
  await using model = startScriptedModel(() => turns.shift() ?? "");
  await using sandbox = new Sandbox();
  await sandbox.memory("setup", "claude-code", "--yes");
  for (const args of [[FACT], ["--continue", "/compact"], ["--continue", "--fork-session", "Go on"]]) {
    await sandbox.run([installClient("claude"), "-p", ...args], { env: claudeEnvironment(model.url) });
  }
  while ((await sandbox.memory<{ capturing: boolean }>("status")).capturing) await Bun.sleep(200);
  const kinds = (await sandbox.memory<{ memories: { kind: string }[] }>("list")).memories.map(({ kind }) => kind);
  report(
    "compaction and a fork leave one recap and four messages",
    kinds.join() === "episode,episode,recap,episode,episode",
    kinds.join(),
  );
}

/** Each hands its work to the next, and the last to the first. OpenCode's two versions cannot share a home. */
const RING: Driver[] = [
  DRIVERS.claude,
  DRIVERS.codex,
  DRIVERS.gemini,
  DRIVERS.opencode,
  DRIVERS.copilot,
  DRIVERS.opencode2,
  DRIVERS.cline,
];

function checksOf(drivers: readonly Driver[]): Record<string, () => Promise<void>> {
  const hooked = drivers.filter(({ tools }) => tools);
  return {
    list: checkListing,
    async carry() {
      await checkCarrying(DRIVERS.claude, false);
      await checkCarrying(DRIVERS.claude, true, "--no-session-persistence");
      for (const driver of hooked.filter((each) => each !== DRIVERS.cline)) await checkCarrying(driver, true);
    },
    async history() {
      for (const driver of drivers) await checkHistory(driver);
    },
    async handover() {
      for (const driver of drivers) await checkHandover(driver, RING[(RING.indexOf(driver) + 1) % RING.length]);
    },
    async broken() {
      for (const driver of hooked) await checkBrokenHooks(driver);
    },
    compaction: checkCompaction,
    approval: checkApproval,
    "approve-tool": checkApproveTool,
    inspector: checkInspector,
  };
}

/** `clients [CHECK...] [CLIENT...]`: real clients against dist/memory, on loopback alone. The default is all of each. */
export async function run(args: string[]): Promise<void> {
  const named = Object.entries<Driver>(DRIVERS).flatMap(([name, driver]) => (args.includes(name) ? [driver] : []));
  const drivers = named.length > 0 ? named : Object.values<Driver>(DRIVERS);
  const checks = args.filter((name) => !(name in DRIVERS));
  const isClaudeOnly =
    checks.length > 0 && checks.every((name) => ["compaction", "approval", "approve-tool"].includes(name));
  for (const program of isClaudeOnly ? ["claude"] : Object.keys(REAL_CLIENTS)) installClient(program as RealClient);
  for (const driver of isClaudeOnly ? [] : drivers) driver.install();
  isolateNetwork();
  await runChecks(checksOf(drivers), checks);
}
