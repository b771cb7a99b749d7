import type { HookClient, HookEvent } from "../../core/injection/hook-events.ts";
import { commandLine, HOOK_SHELL, WITHOUT_BUN_VARIABLES } from "../../platform/shell.ts";
import type { Launch } from "./launch.ts";

/** Seconds after which a client gives up on a hook. Ours leave long before, at their own deadlines. */
const TIMEOUT = 15;

/** Each client's names for the events that we handle. */
const EVENTS: Record<HookClient, Record<string, HookEvent>> = {
  "claude-code": {
    SessionStart: "session-start",
    UserPromptSubmit: "prompt",
    Stop: "stop",
    SessionEnd: "session-end",
    PreCompact: "pre-compact",
    PostCompact: "post-compact",
  },
  codex: { SessionStart: "session-start", UserPromptSubmit: "prompt", Stop: "stop" },
  "gemini-cli": { SessionStart: "session-start", BeforeAgent: "prompt", AfterAgent: "stop" },
  cursor: { sessionStart: "session-start", beforeSubmitPrompt: "prompt", afterAgentResponse: "stop" },
};

function entryFor(client: HookClient, command: string): Record<string, unknown> {
  if (client === "cursor") return { command, timeout: TIMEOUT };
  if (client === "gemini-cli") return { hooks: [{ type: "command", command, timeout: TIMEOUT * 1000 }] };
  const shell = client === "claude-code" && HOOK_SHELL === "powershell" && { shell: HOOK_SHELL };
  return { hooks: [{ type: "command", command, timeout: TIMEOUT, ...shell }] };
}

/** The settings that make a client call our hooks. For Claude Code they also suit `claude --settings`. */
export function hookSettings(
  { command, env }: Launch,
  client: HookClient = "claude-code",
): { hooks: Record<string, Record<string, unknown>[]> } {
  const flags = client === "claude-code" ? [] : ["--client", client];
  // On Windows, Cursor puts the line after a pipe, where no variable can be set.
  const isPiped = client === "cursor" && HOOK_SHELL === "powershell";
  const variables = Object.fromEntries(
    Object.entries(env).filter(([name]) => !(isPiped && name in WITHOUT_BUN_VARIABLES)),
  );
  const entries = Object.entries(EVENTS[client]).map(([name, event]) => [
    name,
    [entryFor(client, commandLine([...command, "hook", event, ...flags], variables))],
  ]);
  return { hooks: Object.fromEntries(entries) };
}
