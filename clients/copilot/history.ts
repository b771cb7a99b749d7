/** Copilot's log of events. The command line keeps its sessions so, and VS Code hands its hooks the same. */
import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { SessionEvent } from "../../core/capture/events.ts";
import { hasJson } from "../../transfer/format.ts";
import type { History } from "../adapter.ts";
import { labelIn, objectIn, textIn, timeIn } from "../fields.ts";
import type { Line } from "../history/json-files.ts";
import { RecentTalk, said } from "../history/recent-talk.ts";
import { readerOf } from "../history/session-files.ts";
import { type Head, type LineReader, sessionLog } from "../history/session-log.ts";
import type { Unread } from "../history/unread.ts";
import { copilotFolder } from "./hooks.ts";
import { eventsOfTool } from "./tools.ts";

/** Families of events that hold no talk. */
const SILENT =
  /^(?:abort$|(?:session|assistant|tool|tool_search|external_tool|hook|permission|skill|subagent|system|mcp|human_response)\.)/;

async function headOf(file: string, lines: readonly Line[]): Promise<Head | undefined> {
  const { sessionId, context } = objectIn(lines.find(({ type }) => type === "session.start")?.data);
  const id = textIn(sessionId, basename(file) === "events.jsonl" && basename(dirname(file)));
  if (!id) return undefined;
  const { cwd, branch } = objectIn(context);
  const workspace = cwd ? "" : await readFile(join(dirname(file), "workspace.yaml"), "utf8").catch(() => "");
  return { id, folder: textIn(cwd, /^cwd: ["']?(.*?)["']?$/m.exec(workspace)?.[1]), branch: textIn(branch) };
}

class EventReader implements LineReader {
  readonly #unread: Unread;
  readonly #talk = new RecentTalk();
  readonly #calls = new Map<unknown, Line>();
  #at: number;
  #branch: string | undefined;

  constructor(at: number, unread: Unread) {
    this.#at = at;
    this.#unread = unread;
  }

  eventsOn(line: Line): SessionEvent[] {
    const data = objectIn(line.data);
    if (line.agentId || data.parentToolCallId) return [];
    this.#at = timeIn(line.timestamp, this.#at);
    if (labelIn(line.type).startsWith("session."))
      this.#branch = textIn(objectIn(data.context).branch, data.branch, this.#branch);
    return this.#talk.note(this.#read(line, data).map((event) => ({ ...event, branch: this.#branch })));
  }

  #read({ type, id }: Line, data: Line): SessionEvent[] {
    const at = this.#at;
    switch (type) {
      case "session.start":
        this.#unread.version(data.version, 1);
        return [];
      case "user.message": {
        const isPersons = !data.isAutopilotContinuation && (data.source ?? "user") === "user";
        return isPersons ? said("prompt", textIn(data.content), at, textIn(id)) : [];
      }
      case "assistant.message":
        return said("reply", textIn(data.content), at, textIn(id));
      case "session.task_complete":
        return said("reply", textIn(data.summary), at, textIn(id));
      case "session.compaction_complete":
        return said("summary", textIn(data.summaryContent), at, textIn(id));
      case "session.snapshot_rewind":
        return this.#talk.backTo(data.upToEventId, at);
      case "tool.execution_start":
        this.#calls.set(data.toolCallId, data);
        return [{ type: "call", at }];
      case "tool.execution_complete": {
        const { toolName: name, arguments: input } = this.#calls.get(data.toolCallId) ?? {};
        this.#calls.delete(data.toolCallId);
        const [output, exit] = [textIn(objectIn(data.result).content), objectIn(data.shellExecution).exitCode];
        return eventsOfTool({
          name,
          input,
          output,
          exit,
          failed: data.success === false || undefined,
          id: textIn(data.toolCallId),
          at,
        });
      }
      default:
        if (!SILENT.test(labelIn(type))) this.#unread.unknown(type);
        return [];
    }
  }
}

export const eventLogs = sessionLog({
  headOf,
  reader: ({ at, unread }) => new EventReader(at, unread),
  rewinds: ({ type }) => type === "session.snapshot_rewind",
});

export const history: History = {
  folders: () => [copilotFolder(), join(copilotFolder(), "session-state")],
  recognises: (sample) =>
    hasJson(sample, ({ type, data }) => type === "session.start" && "sessionId" in objectIn(data)),
  read: readerOf({ files: /\.jsonl$/, within: ["session-state"], depth: 2, sessionsIn: eventLogs.sessionsIn }),
  transcripts: eventLogs,
};
