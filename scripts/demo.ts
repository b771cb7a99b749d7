/** Plays two made-up Claude Code sessions through the real hooks in a throwaway home, and prints what the second is told. */
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { executableName, HOST } from "./bundle/targets.ts";
import { isolatedEnvironment } from "./isolated-environment.ts";
import { DIST } from "./paths.ts";

const REQUEST = "The checkout times out when the cart has over 50 items";
const REPLY = "The price lookup ran once for each item. It is one query now. Still to do: add an index on cart_id.";
const FAILURE = { tool_name: "Bash", tool_input: { command: "pytest" }, error: "bash: pytest: command not found" };

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "memory-demo-")));
const cwd = join(scratch, "shop");
// A first start on a slow machine may take longer than a client would wait.
const env = {
  ...isolatedEnvironment(join(scratch, "home")),
  CLAUDE_PROJECT_DIR: cwd,
  MEMORY_HOOK_DEADLINE_MS: "120000",
};

function memory(args: string[], input = ""): string {
  return execFileSync(join(DIST, executableName("memory", HOST)), args, { env, cwd, input, encoding: "utf8" });
}

function hook(session_id: string, event: string, fields: object = {}): string {
  const answer = memory(["hook", event], JSON.stringify({ session_id, cwd, ...fields }));
  return JSON.parse(answer || "{}").hookSpecificOutput?.additionalContext ?? "(nothing)";
}

function show(...args: string[]): void {
  console.log(`$ memory ${args.map((arg) => (arg.includes(" ") ? `"${arg}"` : arg)).join(" ")}\n${memory(args)}`);
}

try {
  mkdirSync(join(cwd, ".git"), { recursive: true });
  writeFileSync(join(cwd, ".git/HEAD"), "ref: refs/heads/fix/timeout\n");

  console.log(`Monday, on the branch fix/timeout.\n  You: ${REQUEST}`);
  hook("monday", "session-start");
  hook("monday", "prompt", { prompt: REQUEST });
  hook("monday", "tool", { tool_name: "Edit", tool_input: { file_path: join(cwd, "prices.py") } });
  hook("monday", "tool-failure", FAILURE);
  hook("monday", "tool", { tool_name: "Bash", tool_input: { command: "uv run pytest" }, tool_response: "12 passed" });
  hook("monday", "stop", { last_assistant_message: REPLY });
  console.log(`  The agent edits prices.py, tries pytest, and then uv run pytest.\n  Agent: ${REPLY}\n`);

  console.log(`Tuesday, in a new window. The agent starts with:\n${hook("tuesday", "session-start")}\n`);
  console.log(`You say "go ahead". It is told:\n${hook("tuesday", "prompt", { prompt: "go ahead" })}\n`);
  console.log(`It tries pytest, and is told:\n${hook("tuesday", "tool-failure", FAILURE)}\n`);

  show("remember", "We deploy on Fridays");
  show("recall", "release day", "-k", "1");
} finally {
  memory(["stop"]);
  rmSync(scratch, { recursive: true, force: true });
}
