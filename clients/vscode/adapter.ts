import { join } from "node:path";
import { appDataFolder } from "../../platform/app-folders.ts";
import type { Adapter, Hooks } from "../adapter.ts";
import { hooks as copilotHooks, copilotHooksFile } from "../copilot/hooks.ts";
import { eventsOfTool } from "../copilot/tools.ts";
import { textIn, wordsIn } from "../fields.ts";
import { transcriptIn } from "../files.ts";
import { answerIn, saidAt } from "../hooks/common-dialect.ts";

/** Its own names for the events in Copilot's file, by which it takes an answer. */
const ANSWERED: Hooks["events"] = {
  SessionStart: { event: "session-start" },
  UserPromptSubmit: { event: "prompt" },
  PostToolUse: { event: "tool" },
  SubagentStart: { event: "subagent-start" },
};

export const vsCode: Adapter = {
  id: "vscode",
  title: "VS Code",
  nicknames: ["code"],
  files() {
    const folder = join(appDataFolder(), "Code");
    return {
      signs: [folder],
      program: "code",
      servers: [{ file: join(folder, "User", "mcp.json"), at: () => ["servers"], fields: { type: "stdio" } }],
      hooks: copilotHooksFile(),
    };
  },
  hooks: {
    ...copilotHooks,
    sharedWith: "copilot",
    canNotify: true,
    // It runs Claude Code's hooks too.
    claims: (payload) => "hookEventName" in payload || /copilot-chat/i.test(textIn(payload.transcript_path) ?? ""),
    read(event, payload, at) {
      const call = { name: payload.tool_name, input: payload.tool_input, output: wordsIn(payload.tool_response), at };
      return {
        session: textIn(payload.session_id, payload.sessionId),
        folder: textIn(payload.cwd),
        transcript: transcriptIn(payload.transcript_path),
        events: event === "tool" ? eventsOfTool(call) : saidAt(event, { prompt: payload.prompt, reply: "" }, at),
        subagent: textIn(payload.agent_id),
        emptied: event === "pre-compact",
      };
    },
    write: (event, answer) => answerIn(ANSWERED, event, answer),
  },
  history: async () => (await import("./history.ts")).history,
};
