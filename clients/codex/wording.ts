/** What Codex calls its tools, and writes around its person's words. */
import type { Tools } from "../tool-calls.ts";

export const TOOLS: Tools = {
  command: "Bash|exec_command|shell|shell_command|local_shell|container.exec",
  edit: "apply_patch",
  tasks: "update_plan",
};

const REQUEST_HEADING = /^## My request(?: for Codex)?:/m;

/** From an editor, the open files and the selection come first. */
export function typedText(message: string): string {
  const heading = message.trimStart().startsWith("# ") ? REQUEST_HEADING.exec(message) : null;
  return (heading ? message.slice(heading.index + heading[0].length) : message).trim();
}
