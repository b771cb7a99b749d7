import { scrubSecrets } from "../scrub/secrets.ts";
import { pathWithin } from "../write/paths.ts";
import type { KeptEvent, Ran, Said, SessionEvent } from "./events.ts";
import { shortened } from "./lessons/command-line.ts";
import { errorIn } from "./lessons/error-line.ts";
import { failedBehindPipe } from "./lessons/lesson-keys.ts";
import { spokenText } from "./spoken-text.ts";

const LINE_LENGTH = 200;
const MOST_TASKS = 100;
const COMMIT = /^\[[^\]\n]{1,200} ([0-9a-f]{7,12})\] (.+)$/m;

export interface Keeping {
  /** The project's folder. Files outside it are not noted. */
  readonly root: string | undefined;
  /** Whether commands and their errors may be kept. */
  readonly commands: boolean;
}

/** What may be kept of an event: scrubbed words, paths within the project, and of a command's output one line. */
export function distil(event: SessionEvent, { root, commands }: Keeping): KeptEvent[] {
  switch (event.type) {
    case "call":
      return [event];
    case "read":
      return [];
    case "edit": {
      const path = pathWithin(root, event.path);
      return path && oneLine(path) === path ? [{ ...event, path }] : [];
    }
    case "command":
      return commands ? ofCommand(event, root) : [];
    case "tasks":
      return [
        {
          ...event,
          tasks: event.tasks.slice(0, MOST_TASKS).map((task) => ({ ...task, text: task.text && oneLine(task.text) })),
        },
      ];
    case "rewind":
      return [{ ...event, withdrawn: event.withdrawn.map(spoken).filter(({ text }) => text !== "") }];
    default: {
      // An empty prompt still starts a turn.
      const said = spoken(event);
      return said.text === "" && said.type !== "prompt" ? [] : [said];
    }
  }
}

function spoken(said: Said): Said {
  return { ...said, text: spokenText(said.text) };
}

function oneLine(text: string): string {
  return scrubSecrets(text).text.replace(/\s+/g, " ").trim().slice(0, LINE_LENGTH).toWellFormed();
}

function ofCommand({ at, id, branch, command, output, failed }: Ran, root: string | undefined): KeptEvent[] {
  const local = (text: string): string => (root ? text.replaceAll(`${root}/`, "").replaceAll(root, ".") : text);
  const found = errorIn(output, failed);
  const error = found && { sort: found.sort, line: found.sort === "code" ? "" : oneLine(local(found.line)) };
  const line = shortened(local(command));
  const outcome = {
    command: line,
    failed: error && failed === false ? failedBehindPipe(line, error) : (failed ?? error !== undefined),
    error,
  };
  const [, hash, subject] =
    (/\bgit\b/.test(command) && /\bcommit\b/.test(command) && COMMIT.exec(output.slice(0, 100_000))) || [];
  return [
    { type: "outcome", at, id, branch, ...outcome },
    ...(hash ? [{ type: "commit" as const, at, branch, text: `${hash} ${oneLine(subject)}` }] : []),
  ];
}
