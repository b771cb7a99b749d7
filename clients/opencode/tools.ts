import type { SessionEvent } from "../../core/capture/events.ts";
import { objectIn, textIn, wordsIn } from "../fields.ts";
import { eventsOfCall, type Tools } from "../tool-calls.ts";

export const TOOLS: Tools = {
  command: "bash|shell",
  read: "read",
  edit: "edit|write|multiedit|patch|apply_patch",
  tasks: "todowrite",
};

/** From a call's state, as the database has it and our plugin passes it on. One that ended in an error never ran. */
export function eventsOfTool(name: unknown, state: unknown, id: unknown, at: number): SessionEvent[] {
  const { status, input, output, content, metadata } = objectIn(state);
  const text = textIn(output) ?? wordsIn(content).replace(/^Exited with code \d+$/m, "");
  const call = { name, input, output: text, exit: objectIn(metadata).exit, id: textIn(id), at };
  return status === "completed" ? eventsOfCall(TOOLS, call) : [];
}

/** `opencode run` puts quotes around an argument that has spaces. */
export function typedText(message: string): string {
  const inner = message.length > 2 && message.startsWith('"') && message.endsWith('"') && message.slice(1, -1);
  return inner && !/(?<!\\)"/.test(inner) ? inner.replaceAll('\\"', '"') : message;
}
