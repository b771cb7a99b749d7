import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { checkApproval } from "./clients/approval.ts";
import { checkApproveTool } from "./clients/approve-tool.ts";
import { checkInspector } from "./clients/inspector.ts";
import { installClient, REAL_CLIENTS, type RealClient } from "./clients/install.ts";
import { report, runChecks } from "./clients/report.ts";
import { claudeEnvironment, isolateNetwork, MEMORY, Sandbox } from "./clients/sandbox.ts";
import { startScriptedModel } from "./clients/scripted-model.ts";

const FACT = "The staging database listens on port 9191.";
const QUESTION = "Which port does the staging database listen on?";

/** Gemini CLI starts no server in a folder that it does not trust. */
const GEMINI_TRUST = { GEMINI_CLI_TRUST_WORKSPACE: "true" };

/** What `mcp list` prints for a server that is there. Codex does not start it, so it can only say "enabled". */
const LISTED: [RealClient, string, RegExp][] = [
  ["claude", "claude-code", /memory:.*Connected/],
  ["opencode", "opencode", /memory.*\bconnected/],
  ["gemini", "gemini-cli", /memory:.*Connected/],
  ["codex", "codex", /memory .*enabled/],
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

interface Chat {
  readonly id: string;
  readonly program: RealClient;
  /** Points the client at the model, and gives the arguments that come before a prompt. */
  prepare(sandbox: Sandbox, url: string): { args: string[]; env: Record<string, string> };
}

const CHATS: Chat[] = [
  { id: "claude-code", program: "claude", prepare: (_, url) => ({ args: ["-p"], env: claudeEnvironment(url) }) },
  {
    id: "claude-code",
    program: "claude",
    prepare: (_, url) => ({ args: ["--no-session-persistence", "-p"], env: claudeEnvironment(url) }),
  },
  {
    id: "gemini-cli",
    program: "gemini",
    prepare({ home }, url) {
      mkdirSync(join(home, ".gemini"));
      writeFileSync(join(home, ".gemini", "settings.json"), '{"security":{"auth":{"selectedType":"gemini-api-key"}}}');
      const env = { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "scripted", ...GEMINI_TRUST };
      return { args: ["-m", "gemini-2.5-flash", "-p"], env };
    },
  },
  {
    id: "codex",
    program: "codex",
    prepare({ home }, url) {
      mkdirSync(join(home, ".codex"));
      const provider = `[model_providers.scripted]\nname = "scripted"\nbase_url = "${url}/v1"\nwire_api = "responses"\n`;
      writeFileSync(
        join(home, ".codex", "config.toml"),
        `model = "scripted"\nmodel_provider = "scripted"\n${provider}`,
      );
      // A person trusts hooks once with /hooks. This flag is Codex's way for a script whose hooks are its own.
      return { args: ["exec", "--skip-git-repo-check", "--dangerously-bypass-hook-trust"], env: {} };
    },
  },
];

/** Tells one process a fact and asks the next at once. Then asks again, when the fact is no longer recent. */
async function checkCarrying({ id, program, prepare }: Chat, hooks: boolean): Promise<void> {
  await using model = startScriptedModel();
  await using sandbox = new Sandbox();
  const { args, env } = prepare(sandbox, model.url);
  await sandbox.memory("setup", id, "--yes", ...(hooks ? [] : ["--no-hooks"]));
  const isSent = async (prompt: string): Promise<boolean> => {
    const before = model.requests.length;
    await sandbox.run([installClient(program), ...args, prompt], { env });
    if (model.requests.length === before) throw new Error(`${program} sent no request.`);
    return model.requests.slice(before).some((request) => request.includes(FACT));
  };
  const name = [program, ...args.filter((arg) => arg.startsWith("--no"))].join(" ");
  await isSent(FACT);
  const carried = await isSent(QUESTION);
  if (!hooks) return report(`${name}, without hooks: the second process does not send the fact`, !carried);
  report(`${name}: the second process sends the fact`, carried);

  const stored = await sandbox.memory<{ total: number }>("list");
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

const CHECKS: Record<string, () => Promise<void>> = {
  list: checkListing,
  async carry() {
    await checkCarrying(CHATS[0], false);
    for (const chat of CHATS) await checkCarrying(chat, true);
  },
  compaction: checkCompaction,
  approval: checkApproval,
  "approve-tool": checkApproveTool,
  inspector: checkInspector,
};

/** `clients [list] [carry] [compaction] [approval] [approve-tool] [inspector]`: real clients from npm against dist/memory, on loopback alone. */
export async function run(args: string[]): Promise<void> {
  const isClaudeOnly =
    args.length > 0 && args.every((name) => ["compaction", "approval", "approve-tool"].includes(name));
  for (const program of isClaudeOnly ? ["claude"] : Object.keys(REAL_CLIENTS)) installClient(program as RealClient);
  isolateNetwork();
  await runChecks(CHECKS, args);
}
