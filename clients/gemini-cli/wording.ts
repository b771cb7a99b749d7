/** What Gemini CLI calls its tools, and writes around and among the words of its person and its model. */
import type { SessionEvent } from "../../core/capture/events.ts";
import { withoutBlocks } from "../../core/capture/tags.ts";
import { type EndedCall, eventsOfCall, exitIn, type Tools } from "../tool-calls.ts";

export const TOOLS: Tools = {
  command: "run_shell_command",
  read: "read_file",
  edit: "replace|write_file",
  tasks: "write_todos",
};

const SYNTHETIC =
  /^(?:System: |This is the Gemini CLI\. We are setting up|Got it\. Thanks for the (?:additional )?context!$|\/[\w:-]+$)/;

/** Without the files that `@` brought in, our own context, and its words for a turn that had no reply. */
export function typedText(message: string): string {
  const bare = withoutBlocks("hook_context|session_context|state_snapshot", message);
  const text = bare.split("--- Content from referenced files ---")[0].replaceAll("[no response text]", "").trim();
  return SYNTHETIC.test(text) ? "" : text;
}

/** A command's report has its output, and then labelled lines. Only a failure must have an exit code among them. */
export function eventsOfTool(call: EndedCall): SessionEvent[] {
  const report = withoutBlocks("hook_context", call.output ?? "");
  if (call.name !== TOOLS.command) return eventsOfCall(TOOLS, call);
  const start = /^(?:Output|Stdout): /m.exec(report);
  if (!start) return [];
  const output = report
    .slice(start.index + start[0].length)
    .replace(
      /^Stderr: |^(?:Exit Code|Signal|Background PIDs|Process Group PGID): .*|^Error: \(none\)|^\(empty\)|^<\/untrusted_context>/gm,
      "",
    );
  return eventsOfCall(TOOLS, { ...call, output, exit: exitIn(report, /^Exit Code: (\d+)/m) ?? 0 });
}
