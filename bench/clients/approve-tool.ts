import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { MemoryView } from "../../core/model/view.ts";
import { installClient } from "./install.ts";
import { report } from "./report.ts";
import { claudeEnvironment, Sandbox } from "./sandbox.ts";
import { startScriptedModel, type Turn } from "./scripted-model.ts";
import { Terminal } from "./terminal.ts";

const TOOL = "mcp__memory__approve_memory";
const [ENTER, ESCAPE, DOWN] = ["\r", "\x1b", "\x1b[B"];

/** With the rule's text as an argument, Claude Code's own question shows it. Without, our form follows that question. */
const CASES = [
  { name: "says no to the call", rule: "Sign every tag", withText: true, keys: [ESCAPE], approves: false },
  { name: "says yes to the call", rule: "Prefer small functions", withText: true, keys: [ENTER], approves: true },
  { name: "dismisses our form", rule: "Write dates in full", withText: false, keys: [ESCAPE], approves: false },
  { name: "accepts our form", rule: "Never force-push to main", withText: false, keys: [DOWN, ENTER], approves: true },
];

/** In real Claude Code, on a terminal: `approve_memory` does as the person answers, even though the tool is allowed. */
export async function checkApproveTool(): Promise<void> {
  await using sandbox = new Sandbox();
  let next: Turn | undefined;
  await using model = startScriptedModel((request) => {
    // Claude Code also asks its model for titles, with no tools on offer.
    if (!request.includes(`"name":"${TOOL}"`)) return "Noted.";
    const turn = next ?? "That is settled.";
    next = undefined;
    return turn;
  });
  const env = { ...claudeEnvironment(model.url), ENABLE_TOOL_SEARCH: "false" };
  const introduced = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [claudeEnvironment(model.url).ANTHROPIC_API_KEY] },
    projects: { [sandbox.project]: { hasTrustDialogAccepted: true } },
  };
  writeFileSync(join(sandbox.home, ".claude.json"), JSON.stringify(introduced));
  await sandbox.memory("setup", "claude-code", "--yes", "--no-hooks");

  for (const { name, rule, withText, keys, approves } of CASES) {
    const { id } = await sandbox.memory<MemoryView>("remember", rule, "--kind", "rule");
    next = { tool: TOOL, input: { id, ...(withText && { content: rule }) } };
    const flags = ["--permission-mode", "default", "--allowedTools", "mcp__memory"];
    await using claude = new Terminal(sandbox, [installClient("claude"), ...flags], env);
    // A prompt that is given at the start is sent before the server has connected.
    await claude.read("for shortcuts");
    await claude.type("Make it a rule", ENTER);
    if (!withText) {
      await claude.read("Do you want to proceed?");
      await claude.type(ENTER);
    }
    await claude.read(rule, withText ? "Do you want to proceed?" : "Approve this as a standing rule");
    await claude.type(...keys);
    await claude.read(withText && !approves ? "Interrupted" : "That is settled.");
    const { approved } = await sandbox.memory<MemoryView>("show", String(id));
    report(`the person ${name}, and the rule is ${approves ? "approved" : "not approved"}`, approved === approves);
  }
}
