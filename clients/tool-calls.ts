/** Clients have much the same tools under other names. Each lists its names, and this reads what a call did. */
import type { SessionEvent } from "../core/capture/events.ts";
import { fieldsIn, labelIn, listIn, textIn } from "./fields.ts";

export type ToolSort = "command" | "read" | "edit" | "tasks";

/** A client's tools of each sort, with `|` between their names, as hooks' matchers take them. */
export type Tools = Readonly<Partial<Record<ToolSort, string>>>;

/** A call that has ended. */
export interface EndedCall {
  readonly name: unknown;
  /** An object, the same as JSON, or the bare text of a patch. */
  readonly input: unknown;
  readonly output?: string;
  /** A command's exit status, where the client gives it. */
  readonly exit?: unknown;
  /** Undefined where the client does not say. */
  readonly failed?: boolean;
  readonly id?: string;
  readonly at: number;
}

const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$/gm;
const PATH_FIELDS = "file_path filePath path absolute_path target_file targetFile relativeWorkspacePath".split(" ");
const VIEWER = /^\s*(?:cat|bat|nl|head|tail|less|sed -n|Get-Content)\s(.*)/;
/** The statuses of a command that the person, or a time limit, stopped. */
const STOPPED = [130, 137, 143];

export function eventsOfCall(tools: Tools, call: EndedCall): SessionEvent[] {
  const { name, output = "", exit, id, at } = call;
  const sort = (Object.keys(tools) as ToolSort[]).find((each) => tools[each]?.split("|").includes(labelIn(name)));
  const input = fieldsIn(call.input) ?? { patch: call.input };
  const failed = typeof exit === "number" ? exit !== 0 : call.failed;
  const touched = (type: "read" | "edit", paths: string[]): SessionEvent[] =>
    failed ? [] : paths.map((path) => ({ type, path, at }));
  switch (sort) {
    case "command": {
      const command = commandIn(input.command ?? input.cmd);
      if (!command || STOPPED.includes(Number(exit)) || input.is_background || input.isBackground) return [];
      if (/^\s*apply_patch\b/.test(command)) return touched("edit", patchedBy(command));
      return [{ type: "command", command, output, failed, id, at }, ...touched("read", viewedBy(command))];
    }
    case "read":
    case "edit":
      return touched(sort, pathsIn(input));
    case "tasks": {
      const tasks = listIn(input.todos ?? input.plan ?? input.todoList).map((task) => ({
        id: textIn(task.id),
        text: textIn(task.content, task.description, task.step, task.title),
        done: /^(?:completed|cancell?ed|done)$/.test(labelIn(task.status)),
      }));
      return failed || tasks.length === 0 ? [] : [{ type: "tasks", tasks, whole: input.merge !== true, at }];
    }
    default:
      return [];
  }
}

/** The number that a pattern's first group finds in a tool's output. */
export function exitIn(output: string, pattern: RegExp): number | undefined {
  const status = pattern.exec(output)?.[1];
  return status === undefined ? undefined : Number(status);
}

/** A line, or a list of words, which mostly hands a line to a shell. */
function commandIn(command: unknown): string | undefined {
  if (!Array.isArray(command)) return textIn(command);
  const words = command.filter((word) => typeof word === "string");
  return /^-(?:l?c|Command)$/i.test(words.at(-2) ?? "") ? words.at(-1) : words.join(" ");
}

function patchedBy(patch: string): string[] {
  return [...patch.matchAll(PATCHED_FILE)].map(([, path]) => path);
}

/** Some models read files only through the shell. A word that is no file matches no note, and does no harm. */
function viewedBy(command: string): string[] {
  return command
    .slice(0, 1000)
    .split(/[|;&\n]/)
    .flatMap((step) => VIEWER.exec(step.replace(/[<>].*/, ""))?.[1].split(/\s+/) ?? [])
    .map((word) => word.replace(/^["']|["']$/g, ""))
    .filter((word) => /^[^-$].*[./]\w/.test(word));
}

function pathsIn(input: Record<string, unknown>): string[] {
  const several = [input.files, input.file_paths, input.replacements].filter(Array.isArray).flat();
  const named = [input, ...several].flatMap(
    (each) => textIn(each, ...PATH_FIELDS.map((field) => fieldsIn(each)?.[field])) ?? [],
  );
  const patch = textIn(input.patch, input.patchText, input.input, input.command) ?? "";
  return [...new Set([...named, ...patchedBy(patch)])];
}
