/** Cline keeps a session as the messages that its model got. Older versions wrote their calls into the text, as tags. */
import { basename, dirname, join } from "node:path";
import type { SessionEvent } from "../../core/capture/events.ts";
import { contentOf, withoutBlocks } from "../../core/capture/tags.ts";
import { readJson } from "../../platform/disk.ts";
import { hasJson } from "../../transfer/format.ts";
import type { History } from "../adapter.ts";
import { labelIn, listIn, objectIn, textIn, timeIn, wordsIn } from "../fields.ts";
import type { Line } from "../history/json-files.ts";
import { said } from "../history/recent-talk.ts";
import { readerOf } from "../history/session-files.ts";
import { type Head, type LineReader, sessionLog } from "../history/session-log.ts";
import type { Unread } from "../history/unread.ts";
import { clineFolder, dataFolder, extensionFolder, sessionsFolder } from "./folders.ts";
import { eventsOfTool, taggedText, typedText } from "./wording.ts";

const OLDER_FILE = "api_conversation_history.json";
const KNOWN_BLOCKS = /^(?:text|tool_use|tool_result|(?:redacted_)?thinking|reasoning|image|file|document)$/;
/** A call written as text. Its tag starts a line, and holds only other tags. */
const WRITTEN_CALL = /^<([a-z]+(?:_[a-z]+)+)>\s*<[a-z_]+>/m;
const RESULT_HEADING = /^\[(\w+)(?: for .*)?\] Result:\n?/s;
const PERSONS_TAG = /^(?:[^<]{0,600}\n)?<(?:user_input|user_command|task|feedback|user_message)\b/;
/** The tools by which the model speaks, and the argument that has its words. */
const SPOKEN = new Map(
  Object.entries({
    attempt_completion: "result",
    plan_mode_respond: "response",
    ask_followup_question: "question",
    submit_and_exit: "summary",
  }),
);

const isSession = (line: Line): boolean => "agent" in line && "sessionId" in line;

function headOf(file: string, lines: readonly Line[]): Head | undefined {
  if (basename(file) === OLDER_FILE) {
    const id = basename(dirname(file));
    const task = listIn(readJson(join(file, "..", "..", "..", "state", "taskHistory.json"))).find(
      (each) => each.id === id,
    );
    const told = /^# Current Working Directory \((.+?)\) Files/m.exec(wordsIn(lines[0]?.content))?.[1];
    return { id, folder: textIn(task?.cwdOnTaskInitialization, task?.shadowGitConfigWorkTree, told) };
  }
  const { agent = "lead", sessionId } = lines.find(isSession) ?? {};
  const id = textIn(sessionId, /^(.+)\.messages\.json$/.exec(basename(file))?.[1]);
  if (!id || agent !== "lead") return undefined;
  const { cwd, workspace_root, metadata } = readJson<Line>(file.replace(/\.messages\.json$/, ".json")) ?? {};
  return { id, folder: textIn(cwd, workspace_root), branch: textIn(objectIn(objectIn(metadata).git).branch) };
}

class MessageReader implements LineReader {
  readonly #unread: Unread;
  /** By id, or by its tool's name for one that was written as text. */
  readonly #calls = new Map<unknown, { name: unknown; input: unknown }>();
  #at: number;

  constructor(at: number, unread: Unread) {
    this.#at = at;
    this.#unread = unread;
  }

  eventsOn(line: Line): SessionEvent[] {
    const { role, content, id, ts, metadata } = line;
    this.#unread.version(line.version, 1);
    if (role === undefined || objectIn(metadata).displayRole === "system") return [];
    this.#at = timeIn(ts, this.#at + 1);
    const blocks = typeof content === "string" ? [{ type: "text", text: content }] : listIn(content);
    for (const { type } of blocks) if (!KNOWN_BLOCKS.test(labelIn(type))) this.#unread.unknown(type);
    if (role === "assistant") return blocks.flatMap((block) => this.#fromModel(block, textIn(id)));
    if (role === "user") return this.#toModel(blocks, textIn(id));
    this.#unread.unknown(role);
    return [];
  }

  #fromModel({ type, text, id: callId, name, input }: Line, id: string | undefined): SessionEvent[] {
    if (type === "tool_use") return this.#call(callId, name, objectIn(input), id);
    const words = type === "text" ? withoutBlocks("thinking", textIn(text) ?? "") : "";
    const call = WRITTEN_CALL.exec(words);
    const before = said("reply", words.slice(0, call?.index), this.#at, id);
    if (!call) return before;
    const fields = ["command", "path", ...SPOKEN.values()].map((field) => [
      field,
      contentOf(field, words.slice(call.index))?.trim(),
    ]);
    return [...before, ...this.#call(call[1], call[1], Object.fromEntries(fields), id)];
  }

  #call(key: unknown, name: unknown, input: Line, id: string | undefined): SessionEvent[] {
    this.#calls.set(key, { name, input });
    return [
      { type: "call", at: this.#at },
      ...said("reply", textIn(input[SPOKEN.get(labelIn(name)) ?? ""]), this.#at, id),
    ];
  }

  /** An older result is a text that starts with a heading, or the text after a bare heading. */
  #toModel(blocks: readonly Line[], id: string | undefined): SessionEvent[] {
    const events: SessionEvent[] = [];
    const isAlone = blocks.filter(({ type }) => type === "text" || type === "tool_result").length === 1;
    let announced: string | undefined;
    for (const block of blocks) {
      const text = wordsIn(block.type === "tool_result" ? block.content : [block]);
      const [heading = "", tool = announced] = RESULT_HEADING.exec(text.slice(0, 2000)) ?? [];
      announced = heading === text && block.type === "text" ? tool : undefined;
      if (announced) continue;
      if (block.type === "tool_result" || tool)
        events.push(...this.#result(block, tool, text.slice(heading.length), id));
      else if (isAlone || PERSONS_TAG.test(text)) events.push(...said("prompt", typedText(text), this.#at, id));
    }
    return events;
  }

  /** The person's answer to a question, or their reason for refusing a call, comes as a result too. */
  #result(block: Line, tool: string | undefined, text: string, id: string | undefined): SessionEvent[] {
    const key = block.tool_use_id ?? tool;
    const call = this.#calls.get(key);
    this.#calls.delete(key);
    if (SPOKEN.has(labelIn(call?.name ?? tool)) || text.startsWith("The user denied"))
      return said("prompt", taggedText(text), this.#at, id);
    const ended = { failed: block.is_error === true || undefined, id: textIn(block.tool_use_id), at: this.#at };
    return call ? eventsOfTool({ ...call, ...ended }, text || block.content) : [];
  }
}

const sessions = sessionLog({
  headOf,
  reader({ id, head, at, unread }) {
    // An older task's id is the time at which it began. Messages that have no time are put a millisecond apart.
    const first = head.find(({ ts }) => ts)?.ts ?? (/^\d{13}$/.test(id) && Number(id));
    return new MessageReader(timeIn(first, at) - head.length, unread);
  },
});

export const history: History = {
  folders: () => [
    clineFolder(),
    dataFolder(),
    sessionsFolder(),
    ...["Code", "Cursor"].map((editor) => extensionFolder(editor)),
  ],
  recognises: (sample) => basename(sample.name) === OLDER_FILE || hasJson(sample, (_, wrapper) => isSession(wrapper)),
  read: readerOf({
    files: /\.messages\.json$|\/api_conversation_history\.json$/,
    within: ["data", "sessions", "tasks"],
    depth: 3,
    sessionsIn: sessions.sessionsIn,
  }),
  transcripts: sessions,
};
