import { homedir } from "node:os";
import { join } from "node:path";
import type { Adapter } from "../adapter.ts";
import { textIn } from "../fields.ts";
import { saidAt } from "../hooks/common-dialect.ts";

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
      afterAgentResponse: { event: "stop" },
    },
    entry: (handler) => handler,
    blank: '{\n  "version": 1\n}\n',
    isPiped: true,
    canNotify: false,
    // It also runs Claude Code's hooks.
    claims: (payload) => "cursor_version" in payload,
    read: (event, payload, at) => ({
      session: textIn(payload.conversation_id, payload.session_id),
      folder: textIn(Array.isArray(payload.workspace_roots) && payload.workspace_roots[0], payload.cwd),
      events: saidAt(
        event,
        { prompt: payload.prompt, reply: textIn(payload.text, payload.last_assistant_message) },
        at,
      ),
    }),
    write: (event, { context }) =>
      context ? JSON.stringify({ additional_context: context, ...(event === "prompt" && { continue: true }) }) : "",
  },
};
