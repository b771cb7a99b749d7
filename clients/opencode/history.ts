/** OpenCode has kept sessions as JSON files, then in a database of messages and parts, and since version 2 in one of messages. */
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import type { SessionEvent } from "../../core/capture/events.ts";
import { readJson } from "../../platform/disk.ts";
import { releaseAfter } from "../../platform/process.ts";
import { isSqlite, type Sqlite } from "../../platform/sqlite.ts";
import { hasJson } from "../../transfer/format.ts";
import type { History, LeftOut, RecordedSession } from "../adapter.ts";
import { labelIn, listIn, objectIn, parsedIn, textIn, timeIn, wordsIn } from "../fields.ts";
import { filesIn } from "../files.ts";
import { openDatabase, pagedRows, tablesOf } from "../history/database.ts";
import type { Line } from "../history/json-files.ts";
import { said } from "../history/recent-talk.ts";
import { inFolder, readerOf } from "../history/session-files.ts";
import { Unread } from "../history/unread.ts";
import { eventsOfTool, typedText } from "./tools.ts";

type Row = { id: string; position: string | number; type: string; data: string; time_created: number };
type Message = Line & { parts: Line[] };
type Messages = (unread: Unread) => Iterable<Message> | AsyncIterable<Message>;

const SILENT_PARTS = /^(?:reasoning|step-\w+|snapshot|patch|file|agent|subtask|retry|compaction)$/;
const SILENT_MESSAGES = /^(?:\w+-switched|idle|shell|skill|synthetic|system)$/;

function dataFolder(): string {
  return join(process.env.XDG_DATA_HOME || join(homedir(), ".local", "share"), "opencode");
}

function fieldsOf({ data }: Row, unread: Unread): Line | undefined {
  releaseAfter(String(data).length);
  const fields = parsedIn(data);
  if (!fields) unread.damaged();
  return fields;
}

function* withParts(database: Sqlite, session: string, unread: Unread): Generator<Message> {
  const ids = database.query<Row>("SELECT id FROM message WHERE session_id = ? ORDER BY time_created, id", session);
  for (const { id } of ids) {
    const [row] = database.query<Row>("SELECT * FROM message WHERE id = ?", id);
    const message = row && fieldsOf(row, unread);
    if (!message) continue;
    const parts = database.query<Row>("SELECT data FROM part WHERE message_id = ? ORDER BY id", id);
    yield {
      time: { created: row.time_created },
      ...message,
      parts: parts.map((part) => fieldsOf(part, unread)).filter((part) => part !== undefined),
    };
  }
}

function* wholeMessages(database: Sqlite, session: string, unread: Unread): Generator<Message> {
  const sql = "SELECT seq AS position, type, data FROM session_message WHERE session_id = ? AND seq > ?";
  for (const row of pagedRows<Row>(database, sql, session)) {
    const message = fieldsOf(row, unread);
    const text = textIn(message?.text, message?.summary);
    const parts = text ? [{ type: "text", text }] : listIn(message?.content);
    const isSummary = row.type === "compaction";
    if (message) yield { ...message, role: isSummary ? "assistant" : row.type, summary: isSummary, parts };
  }
}

async function* sessionsInDatabase(file: string, leftOut: LeftOut, since: number): AsyncGenerator<RecordedSession> {
  using database = openDatabase(file);
  const tables = tablesOf(database);
  const stores = [["session_v2", wholeMessages] as const, ["session", withParts] as const].filter(([table]) =>
    tables.includes(table),
  );
  if (stores.length === 0) leftOut("databases of a version that this release does not know", file);
  for (const [table, messagesIn] of stores) {
    const sql = `SELECT id, directory FROM ${table} WHERE parent_id IS NULL AND time_updated > ? ORDER BY time_created`;
    for (const { id, directory } of database.query<{ id: string; directory: string }>(sql, since || -1)) {
      yield sessionOf({ id, file, folder: textIn(directory) }, leftOut, function* (unread) {
        using own = openDatabase(file);
        yield* messagesIn(own, id, unread);
      });
    }
  }
}

/** `storage/session/PROJECT/ID.json`, with a file for each message and part in folders beside `session`. */
async function* sessionInFiles(file: string, leftOut: LeftOut): AsyncGenerator<RecordedSession> {
  const { id = basename(file, ".json"), parentID, directory } = readJson<Line>(file) ?? {};
  if (parentID) return;
  const storage = dirname(dirname(dirname(file)));
  async function* objectsUnder(kind: string, owner: unknown, unread: Unread): AsyncGenerator<Line> {
    const files = await filesIn(join(storage, kind, basename(labelIn(owner))), ".json");
    for (const path of files.map((each) => each.path).sort()) {
      const fields = readJson<Line>(path);
      if (fields) yield fields;
      else unread.damaged();
    }
  }
  yield sessionOf(
    { id: labelIn(id), file, folder: textIn(directory), isCopy: true },
    leftOut,
    async function* (unread) {
      for await (const message of objectsUnder("message", id, unread))
        yield { ...message, parts: await Array.fromAsync(objectsUnder("part", message.id, unread)) };
    },
  );
}

function sessionOf(head: Omit<RecordedSession, "events">, leftOut: LeftOut, messages: Messages): RecordedSession {
  async function* events(): AsyncGenerator<SessionEvent> {
    using unread = new Unread(head.file, leftOut);
    let at = Date.now();
    for await (const message of messages(unread)) {
      at = timeIn(objectIn(message.time).created, at);
      for (const event of eventsOf(message, at, unread)) yield inFolder(head.folder, event);
    }
  }
  return { ...head, events };
}

/** A fork's copies have new ids and their old times, so the time stands for the id. */
function* eventsOf({ role, summary, parts }: Message, at: number, unread: Unread): Generator<SessionEvent> {
  const own = parts.filter(({ synthetic, ignored }) => !synthetic && !ignored);
  if (role === "user") return yield* said("prompt", typedText(wordsIn(own)), at, String(at));
  if (role !== "assistant") return SILENT_MESSAGES.test(labelIn(role)) ? undefined : unread.unknown(role);
  for (const { type, text, tool, name, state, callID, id } of own) {
    if (type === "text") yield* said(summary === true ? "summary" : "reply", textIn(text), at, String(at));
    else if (type === "tool")
      yield* [{ type: "call", at } as const, ...eventsOfTool(tool ?? name, state, callID ?? id, at)];
    else if (!SILENT_PARTS.test(labelIn(type))) unread.unknown(type);
  }
}

export const history: History = {
  folders: () => [dataFolder()],
  recognises: (sample) =>
    isSqlite(sample.bytes)
      ? basename(sample.name).startsWith("opencode")
      : hasJson(sample, ({ id, projectID }) => labelIn(id).startsWith("ses_") && projectID !== undefined),
  read: readerOf({
    files: /\/opencode[\w-]*\.db$|\/session\/[^/]+\/[^/]+\.json$/,
    within: ["storage", "session"],
    passOver: ["snapshot", "repos", "worktree", "bin"],
    depth: 3,
    sessionsIn: (file, leftOut, since) =>
      file.endsWith(".json") ? sessionInFiles(file, leftOut) : sessionsInDatabase(file, leftOut, since),
  }),
};
