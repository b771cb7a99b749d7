import { homedir } from "node:os";
import { join } from "node:path";
import type { SessionEvent } from "../../core/capture/events.ts";
import type { HookEvent } from "../../core/injection/hook-events.ts";
import type { Adapter, Payload } from "../adapter.ts";
import { pathIn, textIn } from "../fields.ts";
import { saidAt } from "../hooks/common-dialect.ts";
import { eventsOfTool } from "./wording.ts";

function eventsIn(event: HookEvent, payload: Payload, at: number): SessionEvent[] {
  const call = { name: payload.tool_name, input: payload.tool_input, id: textIn(payload.tool_use_id), at };
  if (event === "tool") return eventsOfTool(call, payload.tool_output);
  const hasRun = !payload.is_interrupt && (payload.failure_type ?? "error") === "error";
  if (event === "tool-failure") return hasRun ? eventsOfTool({ ...call, failed: true }, payload.error_message) : [];
  return saidAt(event, { prompt: payload.prompt, reply: textIn(payload.text, payload.last_assistant_message) }, at);
}

export const cursor: Adapter = {
  id: "cursor",
  title: "Cursor",
  files() {
    const folder = join(homedir(), ".cursor");
    return {
      signs: [folder],
      program: "cursor",
      servers: [{ file: join(folder, "mcp.json") }],
      hooks: join(folder, "hooks.json"),
    };
  },
  hooks: {
    events: {
      sessionStart: { event: "session-start" },
      beforeSubmitPrompt: { event: "prompt" },
      postToolUse: { event: "tool", matcher: "Shell|Read|Write" },
      postToolUseFailure: { event: "tool-failure", matcher: "Shell" },
      afterAgentResponse: { event: "stop" },
      preCompact: { event: "pre-compact" },
    },
    entry: (handler) => ({ ...handler }),
    blank: '{\n  "version": 1\n}\n',
    isPiped: true,
    canNotify: false,
    // It also runs Claude Code's hooks.
    claims: (payload) => "cursor_version" in payload,
    read: (event, payload, at) => ({
      session: textIn(payload.conversation_id, payload.session_id),
      folder: pathIn(textIn(Array.isArray(payload.workspace_roots) && payload.workspace_roots[0], payload.cwd)),
      events: eventsIn(event, payload, at),
      emptied: event === "pre-compact",
    }),
    write: (event, { context }) =>
      context ? JSON.stringify({ additional_context: context, ...(event === "prompt" && { continue: true }) }) : "",
  },
  history: async () => (await import("./history.ts")).history,
};
