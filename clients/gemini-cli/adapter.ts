import { homedir } from "node:os";
import { join } from "node:path";
import { withoutBlocks } from "../../core/capture/tags.ts";
import type { Adapter, Hooks } from "../adapter.ts";
import { textIn } from "../fields.ts";
import { answerIn, groupOf, saidAt } from "../hooks/common-dialect.ts";

const EVENTS: Hooks["events"] = {
  SessionStart: { event: "session-start" },
  BeforeAgent: { event: "prompt" },
  AfterAgent: { event: "stop" },
};

/** Without the files that `@` brought in, our own context, and its words for a turn that had no reply. */
function typedText(message: string): string {
  const [typed] = withoutBlocks("hook_context", message).split("--- Content from referenced files ---");
  return typed.replaceAll("[no response text]", "").trim();
}

export const geminiCli: Adapter = {
  id: "gemini-cli",
  title: "Gemini CLI",
  files() {
    const folder = join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini");
    const settings = join(folder, "settings.json");
    return {
      signs: [folder],
      program: "gemini",
      servers: [{ file: settings }],
      hooks: settings,
      instructions: join(folder, "GEMINI.md"),
      nextStep: "start a new session in a folder that it trusts",
    };
  },
  hooks: {
    events: EVENTS,
    entry: (handler) => groupOf({ ...handler, timeout: handler.timeout * 1000 }),
    canNotify: true,
    read: (event, payload, at) => ({
      session: textIn(payload.session_id),
      folder: textIn(payload.cwd),
      events: saidAt(event, { prompt: payload.prompt, reply: payload.prompt_response }, at, typedText),
      emptied: payload.source === "clear",
    }),
    write: (event, answer) => answerIn(EVENTS, event, answer),
  },
};
