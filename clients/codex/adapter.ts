import { homedir } from "node:os";
import { join } from "node:path";
import type { Adapter, Hooks } from "../adapter.ts";
import { textIn } from "../fields.ts";
import { answerIn, groupOf, saidAt } from "../hooks/common-dialect.ts";

const EVENTS: Hooks["events"] = {
  SessionStart: { event: "session-start" },
  UserPromptSubmit: { event: "prompt" },
  Stop: { event: "stop" },
};

export const codex: Adapter = {
  id: "codex",
  title: "Codex",
  files() {
    const folder = process.env.CODEX_HOME || join(homedir(), ".codex");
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
    read: (event, payload, at) => ({
      session: textIn(payload.session_id),
      folder: textIn(payload.cwd),
      events: saidAt(event, { prompt: payload.prompt, reply: payload.last_assistant_message }, at),
      subagent: textIn(payload.agent_id),
      emptied: payload.source === "compact" || payload.source === "clear",
    }),
    write: (event, answer) => answerIn(EVENTS, event, answer),
  },
};
