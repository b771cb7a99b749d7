import { existsSync } from "node:fs";
import { dirname } from "node:path";
import type { SessionEvent } from "../../core/capture/events.ts";
import type { HookEvent } from "../../core/injection/hook-events.ts";
import { HOOK_SHELL } from "../../platform/shell.ts";
import type { HookCall, Hooks, Payload } from "../adapter.ts";
import { objectIn, textIn } from "../fields.ts";
import { transcriptIn } from "../files.ts";
import { answerIn, groupOf } from "../hooks/common-dialect.ts";
import { eventsOfTool } from "./tools.ts";
import { isScripted, PLAN_OPENING, summaryText, typedText } from "./wording.ts";

const EVENTS: Hooks["events"] = {
  SessionStart: { event: "session-start" },
  UserPromptSubmit: { event: "prompt" },
  PostToolUse: { event: "tool", matcher: "Read|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell" },
  PostToolUseFailure: { event: "tool-failure", matcher: "Bash|PowerShell" },
  SubagentStart: { event: "subagent-start" },
  Stop: { event: "stop" },
  SessionEnd: { event: "session-end" },
  PreCompact: { event: "pre-compact" },
  PostCompact: { event: "post-compact" },
};

export const hooks: Hooks = {
  events: EVENTS,
  entry: (handler) => groupOf(handler, HOOK_SHELL === "powershell" ? { shell: HOOK_SHELL } : {}),
  canNotify: true,
  read(event, payload, at): HookCall {
    const transcript = transcriptIn(payload.transcript_path);
    const events = eventsIn(event, payload, at);
    // Only the transcript tells whether the person typed this, or the client passed on the model's plan.
    const mayBePlan =
      event === "prompt" &&
      textIn(payload.prompt)?.startsWith(PLAN_OPENING) &&
      transcript &&
      existsSync(dirname(transcript));
    return {
      session: textIn(payload.session_id),
      folder: textIn(process.env.CLAUDE_PROJECT_DIR, payload.cwd),
      transcript,
      ...(mayBePlan ? { events: [], request: textIn(payload.prompt) } : { events }),
      subagent: textIn(payload.agent_id),
      scripted: isScripted(process.env.CLAUDE_CODE_ENTRYPOINT),
      emptied: payload.source === "compact" || payload.source === "clear",
      forked: payload.source === "fork",
    };
  },
  write: (event, answer) => answerIn(EVENTS, event, answer),
};

function eventsIn(event: HookEvent, payload: Payload, at: number): SessionEvent[] {
  const call = { name: payload.tool_name, input: objectIn(payload.tool_input), id: textIn(payload.tool_use_id), at };
  switch (event) {
    case "prompt": {
      // A schedule, a loop or another session may send a prompt too. The field is not always there.
      const isPersons = [undefined, "user", "sdk"].includes(textIn(payload.source));
      return isPersons ? [{ type: "prompt", text: typedText(textIn(payload.prompt) ?? ""), at }] : [];
    }
    case "stop":
      return [{ type: "reply", text: typedText(textIn(payload.last_assistant_message) ?? ""), at }];
    case "post-compact":
      return [{ type: "summary", text: summaryText(textIn(payload.compact_summary) ?? ""), at }];
    case "tool": {
      const { stdout, stderr, interrupted } = objectIn(payload.tool_response);
      const output = textIn(payload.tool_response) ?? [stdout, stderr].filter(textIn).join("\n");
      return interrupted ? [] : eventsOfTool(call, { output, failed: false });
    }
    case "tool-failure":
      return payload.is_interrupt ? [] : eventsOfTool(call, { output: textIn(payload.error) ?? "", failed: true });
    default:
      return [];
  }
}
