/** The command line's chats, and the transcripts. Both are a list of messages as the model got them. */
import { createHash } from "node:crypto";
import { basename, dirname, sep } from "node:path";
import type { SessionEvent } from "../../core/capture/events.ts";
import { releaseAfter } from "../../platform/process.ts";
import type { LeftOut, RecordedSession } from "../adapter.ts";
import { labelIn, listIn, objectIn, parsedIn, textIn, timeIn, wordsIn } from "../fields.ts";
import { describeFile, findFolder } from "../files.ts";
import { openDatabase, pagedRows } from "../history/database.ts";
import { type Line, objectsIn } from "../history/json-files.ts";
import { said } from "../history/recent-talk.ts";
import { folderAmong, inFolder } from "../history/session-files.ts";
import { Paragraphs, textLinesIn } from "../history/text-files.ts";
import { Unread } from "../history/unread.ts";
import { eventsOfTool, replyText, typedText } from "./wording.ts";

type Messages = (unread?: Unread) => AsyncIterable<Line> | Iterable<Line>;

const HEAD_MESSAGES = 30;

export async function* agentChatIn(file: string, leftOut: LeftOut): AsyncGenerator<RecordedSession> {
  using database = openDatabase(file);
  const meta = textIn(database.query("SELECT CAST(value AS TEXT) AS meta FROM meta WHERE key = '0'")[0]?.meta) ?? "";
  const { agentId, createdAt, workspacePath, subagentInfo } =
    parsedIn(meta) ?? parsedIn(Buffer.from(meta, "hex").toString()) ?? {};
  if (subagentInfo) return;
  const messages: Messages = (unread) => blobsIn(file, unread);
  const [hash, { told, paths }] = [basename(dirname(dirname(file))), await placesIn(messages)];
  const fits = (path: string): boolean => createHash("md5").update(path).digest("hex") === hash;
  const folder = textIn(workspacePath, told) ?? folderAmong([process.cwd(), ...paths], fits);
  yield sessionOf({ id: textIn(agentId) ?? basename(dirname(file)), file, folder }, messages, leftOut, createdAt);
}

export async function* transcriptIn(file: string, leftOut: LeftOut): AsyncGenerator<RecordedSession> {
  async function* lines(unread?: Unread): AsyncGenerator<Line> {
    for await (const { line } of objectsIn(file, unread)) yield { ...line, ...objectIn(line.message) };
  }
  const messages: Messages = file.endsWith(".txt") ? (unread) => plainMessagesIn(file, unread) : lines;
  // Its project's folder is named after the path, with dashes for all but letters and digits.
  const spelt = (path: string): string =>
    path
      .toLowerCase()
      .split(/[^a-z0-9]+/)
      .filter(Boolean)
      .join("-");
  const parts = file.split(sep);
  const name = spelt(parts[parts.lastIndexOf("agent-transcripts") - 1] ?? "");
  const fits = (path: string): boolean => name !== "" && spelt(path) === name;
  const couldHoldIt = (path: string): boolean => name.startsWith(spelt(path)) && spelt(path) !== name;
  const folder = folderAmong((await placesIn(messages)).paths, fits) ?? (await findFolder(fits, couldHoldIt));
  yield sessionOf({ id: basename(file).replace(/\.\w+$/, ""), file, folder, isCopy: true }, messages, leftOut);
}

/** The other blobs are protobuf, and hold no talk. */
function* blobsIn(file: string, unread?: Unread): Generator<Line> {
  using database = openDatabase(file);
  const sql = `SELECT rowid AS position, CAST(data AS TEXT) AS json FROM blobs WHERE hex(substr(data, 1, 2)) = '7B22' AND rowid > ?`;
  for (const { json } of pagedRows<{ position: number; json: string }>(database, sql)) {
    releaseAfter(json.length);
    const message = parsedIn(json);
    if (message) yield message;
    else unread?.damaged();
  }
}

/** The first transcripts were text, with a line for each change of speaker, and a bracket before all that was not said. */
async function* plainMessagesIn(file: string, unread?: Unread): AsyncGenerator<Line> {
  const text = new Paragraphs();
  let [role, isAside] = ["system", false];
  for await (const line of textLinesIn(file, unread)) {
    const speaker = /^(user|assistant|A):$/.exec(line)?.[1];
    const isCall = line.startsWith("[Tool call]");
    if (speaker || isCall) yield { role, content: [text.take(), ...(isCall ? [{ type: "tool_use" }] : [])] };
    if (speaker) role = speaker === "user" ? "user" : "assistant";
    isAside = !speaker && (/^\[(?:Tool call|Tool result|Thinking)\]/.test(line) || (isAside && line !== ""));
    if (!speaker && !isAside) text.add(line);
  }
  yield { role, content: text.take() };
}

/** The folder that the model was told of, and the paths that its first calls name. */
async function placesIn(messages: Messages): Promise<{ told?: string; paths: string[] }> {
  const first: Line[] = [];
  for await (const message of messages()) if (first.push(message) === HEAD_MESSAGES) break;
  const given = first
    .flatMap(({ content }) => listIn(content))
    .flatMap(({ input, args }) => Object.values(objectIn(input ?? args)));
  const told = /^Workspace Path: (.+)$/m.exec(first.map(({ content }) => wordsIn(content)).join("\n"))?.[1];
  return { told, paths: given.flatMap((each) => textIn(each) ?? []) };
}

function sessionOf(
  head: Omit<RecordedSession, "events">,
  messages: Messages,
  leftOut: LeftOut,
  started?: unknown,
): RecordedSession {
  async function* events(): AsyncGenerator<SessionEvent> {
    using unread = new Unread(head.file, leftOut);
    const { createdAt = 0, changedAt = 0 } = (await describeFile(head.file)) ?? {};
    const calls = new Map<unknown, unknown>();
    let at = timeIn(started, Math.floor(Math.min(createdAt, changedAt)));
    for await (const message of messages(unread)) {
      at = timeIn(message.createdAt ?? message.timestamp, at + 1);
      const kind = message.role ?? message.type;
      if (!/^(?:user|assistant|tool|system|turn_ended)$/.test(labelIn(kind))) unread.unknown(kind);
      for (const event of eventsOf(message, calls, at)) yield inFolder(head.folder, event);
    }
  }
  return { ...head, events };
}

function* eventsOf({ role, content }: Line, calls: Map<unknown, unknown>, at: number): Generator<SessionEvent> {
  if (role === "user") yield* said("prompt", typedText(wordsIn(content)), at);
  if (role === "assistant") yield* said("reply", replyText(wordsIn(content)), at);
  for (const { type, name, input, toolCallId: id, toolName, args, result, isError } of listIn(content)) {
    if (type === "tool_use" || type === "tool-call") yield { type: "call", at };
    // A transcript has no results, so nothing is known of how a command ended.
    if (type === "tool_use") yield* eventsOfTool({ name, input, at }, "").filter((each) => each.type !== "command");
    if (type === "tool-call") calls.set(id, args);
    if (type !== "tool-result") continue;
    yield* eventsOfTool(
      { name: toolName, input: calls.get(id), failed: isError === true || undefined, id: textIn(id), at },
      result,
    );
    calls.delete(id);
  }
}
