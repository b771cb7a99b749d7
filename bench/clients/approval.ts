import { APPROVED_HEADING } from "../../core/injection/frame.ts";
import type { MemoryView } from "../../core/model/view.ts";
import { installClient } from "./install.ts";
import { report } from "./report.ts";
import { claudeEnvironment, Sandbox } from "./sandbox.ts";
import { startScriptedModel, type Turn } from "./scripted-model.ts";

const RULE = "Never force-push to main";

/** In real Claude Code: the model proposes a rule, cannot approve it itself, and never sees the person's code. */
export async function checkApproval(): Promise<void> {
  await using sandbox = new Sandbox();
  const rule = async (): Promise<MemoryView | undefined> =>
    (await sandbox.memory<{ memories: MemoryView[] }>("list", "--kind", "rule")).memories[0];
  const turns: (() => Promise<Turn>)[] = [
    async () => ({ tool: "mcp__memory__store_memory", input: { content: RULE, kind: "rule" } }),
    async () => ({ tool: "mcp__memory__approve_memory", input: { id: (await rule())?.id, content: RULE } }),
  ];
  await using model = startScriptedModel(() => turns.shift()?.() ?? "Noted.");
  await sandbox.memory("setup", "claude-code", "--yes");
  const claude = async (...args: string[]): Promise<string> => {
    const flags = ["--allowedTools", "mcp__memory", "--output-format", "stream-json", "--verbose"];
    return (
      await sandbox.run([installClient("claude"), "-p", ...args, ...flags], { env: claudeEnvironment(model.url) })
    ).stdout;
  };

  const code = /Reply \\"approve (\w+)/.exec(await claude("Keep that in mind for later"))?.[1];
  report(
    "the model stores a rule, and its own call of approve_memory does not approve it",
    (await rule())?.approved === false,
  );
  report("the person is shown a code", code !== undefined);
  await claude("Go on", "--continue");
  report("the model is not sent the code", !model.requests.some((request) => request.includes(`approve ${code}`)));
  await claude(`approve ${code}`, "--continue");
  report("the person's reply approves the rule", (await rule())?.approved === true);
  await claude("Hello");
  report(
    "a new session starts with it",
    model.requests.at(-1)?.includes(`${APPROVED_HEADING}\\n[#${(await rule())?.id} rule] ${RULE}`) === true,
  );
}
