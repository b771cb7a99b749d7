/** What Cursor calls its tools, and writes around the words of its person and its model. */
import type { SessionEvent } from "../../core/capture/events.ts";
import { contentOf, withoutBlocks } from "../../core/capture/tags.ts";
import { fieldsIn, wordsIn } from "../fields.ts";
import { type EndedCall, eventsOfCall, exitIn, type Tools } from "../tool-calls.ts";

const TOOLS: Tools = {
  command: "Shell|run_terminal_cmd|run_terminal_command_v2",
  read: "Read|ReadFile|read_file|read_file_v2",
  edit: "Write|Edit|StrReplace|MultiStrReplace|ApplyPatch|Delete|write|edit_file|edit_file_v2|search_replace|apply_patch|delete_file",
  tasks: "TodoWrite|todo_write",
};

/** A message that has no query and starts with a tag is the editor's. */
export function typedText(message: string): string {
  return (contentOf("user_query", message) ?? (/^\s*<[a-z_]+>/.test(message) ? "" : message)).trim();
}

export function replyText(message: string): string {
  return withoutBlocks("think", message)
    .replace(/^\[REDACTED\]$/gm, "")
    .trim();
}

/** A result is an object, the same as JSON, or a report in words. */
export function eventsOfTool(call: Omit<EndedCall, "output">, result: unknown): SessionEvent[] {
  const { output, stdout, stderr, exitCode, exitCodeV2, rejected } = fieldsIn(result) ?? { output: result };
  const text = wordsIn([output, stdout, stderr]);
  const exit = exitCode ?? exitCodeV2 ?? exitIn(text, /^Exit code: (\d+)/);
  const printed = text.replace(/^Exit code: \d+\s+(?:Command output:\s+```\n)?/, "");
  return rejected ? [] : eventsOfCall(TOOLS, { ...call, output: printed, exit });
}
