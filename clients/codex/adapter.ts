import { join } from "node:path";
import type { Adapter, Hooks } from "../adapter.ts";
import { textIn, wordsIn } from "../fields.ts";
import { startOfFile, transcriptIn } from "../files.ts";
import { answerIn, groupOf, saidAt } from "../hooks/common-dialect.ts";
import { eventsOfCall } from "../tool-calls.ts";
import { codexFolder } from "./folder.ts";
import { TOOLS, typedText } from "./wording.ts";

const EVENTS: Hooks["events"] = {
  SessionStart: { event: "session-start" },
  UserPromptSubmit: { event: "prompt" },
  PostToolUse: { event: "tool", matcher: "^(Bash|apply_patch)$" },
  SubagentStart: { event: "subagent-start" },
  Stop: { event: "stop" },
};

export const codex: Adapter = {
  id: "codex",
  title: "Codex",
  files() {
    const folder = codexFolder();
    return {
      signs: [folder],
      program: "codex",
      servers: [{ file: join(folder, "config.toml"), format: "toml", at: () => ["mcp_servers"] }],
      hooks: join(folder, "hooks.json"),
      instructions: join(folder, "AGENTS.md"),
      nextStep: "start a new session, and trust the hooks with /hooks",
    };
  },
  hooks: {
    events: EVENTS,
    entry: groupOf,
    canNotify: true,
    read(event, payload, at) {
      const { tool_name: name, tool_input: input, tool_response, tool_use_id } = payload;
      const transcript = transcriptIn(payload.transcript_path);
      // A hook is not told a command's exit status. The transcript has it, and is read when the turn ends.
      const call = { name, input, output: wordsIn(tool_response), id: textIn(tool_use_id), at };
      return {
        session: textIn(payload.session_id),
        folder: textIn(payload.cwd),
        transcript,
        events:
          event === "tool"
            ? eventsOfCall(TOOLS, call)
            : saidAt(event, { prompt: payload.prompt, reply: payload.last_assistant_message }, at, typedText),
        subagent: textIn(payload.agent_id),
        scripted: transcript ? startOfFile(transcript).includes('"source":"exec"') : undefined,
        emptied: payload.source === "compact" || payload.source === "clear",
      };
    },
    write: (event, answer) => answerIn(EVENTS, event, answer),
  },
  history: async () => (await import("./history.ts")).history,
};
