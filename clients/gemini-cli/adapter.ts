import { join } from "node:path";
import { FRAME_CLOSE, FRAME_OPEN } from "../../core/injection/frame.ts";
import type { Adapter, Hooks } from "../adapter.ts";
import { objectIn, textIn, wordsIn } from "../fields.ts";
import { startOfFile, transcriptIn } from "../files.ts";
import { answerIn, groupOf, saidAt } from "../hooks/common-dialect.ts";
import { geminiFolder } from "./folder.ts";
import { eventsOfTool, TOOLS, typedText } from "./wording.ts";

const EVENTS: Hooks["events"] = {
  SessionStart: { event: "session-start" },
  BeforeAgent: { event: "prompt" },
  AfterTool: { event: "tool", matcher: `^(${TOOLS.command}|${TOOLS.read}|${TOOLS.edit})$` },
  AfterAgent: { event: "stop" },
  // The automatic one fires at every check, whether or not anything is compressed.
  PreCompress: { event: "pre-compact", matcher: "manual" },
};

/**
 * It escapes every angle bracket of a context, after which a stored `</recalled-data>` would read as the frame's end.
 * So this frame has none, and no stored line can pass for one of its two.
 */
function reframed(context: string): string {
  const marks = new Map([
    [FRAME_OPEN, "=== recalled data ==="],
    [FRAME_CLOSE, "=== end of recalled data ==="],
  ]);
  const lines = context.split("\n");
  const hasBrackets = lines.some((line) => !marks.has(line) && /[<>]/.test(line));
  return [
    ...(hasBrackets ? ["Below, &lt; and &gt; stand for angle brackets."] : []),
    ...lines.map((line) => marks.get(line) ?? (/recalled.data/i.test(line) ? line.replace(/={3,}/g, "=") : line)),
  ].join("\n");
}

export const geminiCli: Adapter = {
  id: "gemini-cli",
  title: "Gemini CLI",
  files() {
    const folder = geminiFolder();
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
    failsClosed: true,
    remindEvery: 10,
    canNotify: true,
    read(event, payload, at) {
      const { tool_name: name, tool_input: input } = payload;
      const { llmContent, error } = objectIn(payload.tool_response);
      const transcript = transcriptIn(payload.transcript_path);
      // The payload runs all that the model said in the turn together. The transcript has each message by itself.
      const reply = transcript && startOfFile(transcript).includes('"projectHash"') ? "" : payload.prompt_response;
      return {
        session: textIn(payload.session_id),
        folder: textIn(payload.cwd),
        transcript,
        events:
          event === "tool"
            ? eventsOfTool({ name, input, output: wordsIn(llmContent), failed: !!error, at })
            : saidAt(event, { prompt: payload.prompt, reply }, at, typedText),
        emptied: payload.source === "clear" || payload.trigger === "manual",
      };
    },
    write: (event, { context, notice }) => answerIn(EVENTS, event, { context: context && reframed(context), notice }),
  },
  history: async () => (await import("./history.ts")).history,
};
