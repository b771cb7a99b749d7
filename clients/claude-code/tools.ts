import type { SessionEvent } from "../../core/capture/events.ts";
import { labelIn, listIn, textIn } from "../fields.ts";

export interface ToolCall {
  readonly name: unknown;
  readonly input: Record<string, unknown>;
  readonly id: string | undefined;
  readonly at: number;
}

/** The call never ran: it was malformed, refused or stopped. */
const NOT_RUN =
  /^(?:<tool_use_error>|The user doesn't want|Permission (?:to use|for this)|\[Request interrupted|Exit code 13[07]\b)/;

const isDone = (status: unknown): boolean => status === "completed" || status === "deleted";

/** What a call that has ended did. A hook and a transcript describe it in the same way. */
export function eventsOfTool(
  { name, input, id, at }: ToolCall,
  { output, failed }: { output: string; failed: boolean },
): SessionEvent[] {
  const [command, path] = [textIn(input.command), textIn(input.file_path, input.notebook_path)];
  if (name === "Bash" || name === "PowerShell") {
    const hasEnded = !NOT_RUN.test(output) && !input.run_in_background;
    return command && hasEnded ? [{ type: "command", command, output, failed, id, at }] : [];
  }
  if (failed) return [];
  switch (name) {
    case "Read":
      return path ? [{ type: "read", path, at }] : [];
    case "Edit":
    case "MultiEdit":
    case "Write":
    case "NotebookEdit":
      return path ? [{ type: "edit", path, at }] : [];
    case "ExitPlanMode":
      return [{ type: "plan", text: textIn(input.plan) ?? "", id, at }];
    case "TodoWrite": {
      const tasks = listIn(input.todos).map(({ content, status }) => ({ text: textIn(content), done: isDone(status) }));
      return [{ type: "tasks", tasks, whole: true, at }];
    }
    case "TaskCreate":
    case "TaskUpdate": {
      const task = name === "TaskCreate" ? /#(\w+)/.exec(output)?.[1] : labelIn(input.taskId);
      return [
        {
          type: "tasks",
          tasks: [{ id: task, text: textIn(input.subject), done: isDone(input.status) }],
          whole: false,
          at,
        },
      ];
    }
    default:
      return [];
  }
}
