import type { SessionEvent } from "../../core/capture/events.ts";
import { type EndedCall, eventsOfCall, exitIn, type Tools } from "../tool-calls.ts";

/** The command line's tools, then those that Copilot has in VS Code. */
const TOOLS: Tools = {
  command: "bash|powershell|run_in_terminal",
  read: "view|read_file",
  edit: "edit|create|apply_patch|create_file|insert_edit_into_file|replace_string_in_file|multi_replace_string_in_file|editFiles",
  tasks: "manage_todo_list",
};

export const HOOKED_TOOLS = [TOOLS.command, TOOLS.read, TOOLS.edit].join("|");

const EXIT = /^(?:<[^\n<>]*|Command )exit(?:ed with)? code (\d+)>?$/m;
const HOOKS_NOTE = /\n\nTool "\w+" succeeded\. Additional guidance/;

/** A command that exits with an error is a call that succeeded. One that could not start is not. */
export function eventsOfTool(call: EndedCall): SessionEvent[] {
  if (call.failed) return [];
  const [output] = (call.output ?? "").split(HOOKS_NOTE, 1);
  return eventsOfCall(TOOLS, { ...call, output: output.replace(EXIT, ""), exit: call.exit ?? exitIn(output, EXIT) });
}
