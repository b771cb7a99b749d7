import { basename } from "node:path";
import type { SessionEvent } from "../../core/capture/events.ts";
import { eventsOfTool } from "../copilot/tools.ts";
import { listIn, objectIn, pathIn, textIn, timeIn } from "../fields.ts";
import type { Line } from "../history/json-files.ts";
import { said } from "../history/recent-talk.ts";

/** What is drawn around an edit. */
const BARE_FENCE = /^\s*`{3,}\w*\s*$/;

/** One turn of a chat: the request, what was said on the way, what the tools did, and the last reply. */
export function eventsOfRequest(request: Line, start: number): SessionEvent[] {
  const at = timeIn(objectIn(request.modelState).completedAt, start + 1);
  const parts = listIn(request.response);
  // These are the model's own words, as hooks get them. What is shown has links in place of some.
  const rounds = listIn(objectIn(objectIn(request.result).metadata).toolCallRounds);
  const replies = rounds.length > 0 ? rounds.map(({ response }) => textIn(response)) : shownIn(parts);
  const isPersons = !request.confirmation && !request.isSystemInitiated;
  return [
    ...(isPersons
      ? said("prompt", textIn(objectIn(request.message).text, request.message), start, textIn(request.requestId))
      : []),
    ...replies.slice(0, -1).flatMap((text): SessionEvent[] => [...said("reply", text, at), { type: "call", at }]),
    ...parts.flatMap((part) => doneIn(part, at)),
    ...said("reply", replies.at(-1), at),
  ];
}

function fileIn(uri: unknown): string | undefined {
  return pathIn(objectIn(uri).fsPath ?? objectIn(uri).path);
}

/** The texts between calls. */
function shownIn(parts: readonly Line[]): string[] {
  const texts = [""];
  for (const { kind, value, content, name, inlineReference: link } of parts) {
    if (kind === "toolInvocationSerialized" || kind === "textEditGroup") texts.push("");
    const linked = textIn(name, objectIn(link).name) ?? basename(fileIn(objectIn(link).uri ?? link) ?? "");
    const text = kind === undefined ? textIn(value) : kind === "markdownContent" && textIn(objectIn(content).value);
    if (kind === "inlineReference") texts[texts.length - 1] += `\`${linked}\``;
    else if (text && !BARE_FENCE.test(text)) texts[texts.length - 1] += text;
  }
  return texts;
}

function doneIn({ kind, uri, toolSpecificData, toolCallId }: Line, at: number): SessionEvent[] {
  const path = fileIn(uri);
  if (path && (kind === "textEditGroup" || kind === "notebookEditGroup")) return [{ type: "edit", path, at }];
  const { commandLine, terminalCommandState, terminalCommandOutput, todoList } = objectIn(toolSpecificData);
  if (todoList) return eventsOfTool({ name: "manage_todo_list", input: { todoList }, at });
  const { exitCode: exit } = objectIn(terminalCommandState);
  const command = textIn(objectIn(commandLine).userEdited, objectIn(commandLine).original);
  const output = textIn(objectIn(terminalCommandOutput).text);
  return exit === undefined
    ? []
    : eventsOfTool({ name: "run_in_terminal", input: { command }, output, exit, id: textIn(toolCallId), at });
}
