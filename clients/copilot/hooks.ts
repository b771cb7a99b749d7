import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { Hooks } from "../adapter.ts";
import { objectIn, textIn } from "../fields.ts";
import { transcriptIn } from "../files.ts";
import { saidAt } from "../hooks/common-dialect.ts";
import { eventsOfTool, HOOKED_TOOLS } from "./tools.ts";

export function copilotFolder(): string {
  return process.env.COPILOT_HOME || join(homedir(), ".copilot");
}

export function copilotHooksFile(): string {
  return join(copilotFolder(), "hooks", "memory.json");
}

export const hooks: Hooks = {
  // None runs before a call, where a hook that crashes would deny it.
  events: {
    sessionStart: { event: "session-start" },
    // VS Code has only the first of these two, and the command line takes an answer only from the second.
    userPromptSubmitted: { event: "prompt" },
    userPromptTransformed: { event: "prompt" },
    postToolUse: { event: "tool", matcher: HOOKED_TOOLS },
    subagentStart: { event: "subagent-start" },
    agentStop: { event: "stop" },
    preCompact: { event: "pre-compact" },
    sessionEnd: { event: "session-end" },
  },
  entry: (handler) => ({ type: "command", ...handler }),
  blank: '{\n  "version": 1\n}\n',
  canNotify: false,
  read(event, payload, at) {
    const session = textIn(payload.sessionId, payload.session_id);
    const { textResultForLlm, text_result_for_llm } = objectIn(payload.toolResult ?? payload.tool_result);
    const call = {
      name: payload.toolName ?? payload.tool_name,
      input: payload.toolArgs ?? payload.tool_input,
      output: textIn(textResultForLlm, text_result_for_llm),
      at,
    };
    const isTransformed = "transformedPrompt" in payload;
    const usual =
      session && /^[\w-]+$/.test(session) && join(copilotFolder(), "session-state", session, "events.jsonl");
    // A subagent's hooks differ only in having an id of their own, which no session's folder has.
    const isSubagent = !!process.env.COPILOT_CLI && !!usual && !existsSync(dirname(usual));
    return {
      session,
      folder: textIn(payload.cwd),
      // No payload has the model's reply.
      transcript: transcriptIn(payload.transcriptPath ?? payload.transcript_path ?? usual),
      events: event === "tool" ? eventsOfTool(call) : saidAt(event, { prompt: payload.prompt, reply: "" }, at),
      unheard: event === "prompt" && (!isTransformed || isSubagent),
      subagent: event === "subagent-start" ? `${textIn(payload.agentName)} ${at}` : isSubagent ? "subagent" : undefined,
      emptied: event === "pre-compact",
    };
  },
  write(event, { context }, { transformedPrompt }) {
    if (!context) return "";
    const prompt = event === "prompt" && textIn(transformedPrompt);
    return JSON.stringify(
      prompt ? { modifiedTransformedPrompt: `${prompt}\n\n${context}` } : { additionalContext: context },
    );
  },
};
