/** The editor's chats. Each is a "composer" that lists its "bubbles", all in one table of JSON by key. */
import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { SessionEvent } from "../../core/capture/events.ts";
import { giveWay } from "../../core/queue.ts";
import { releaseAfter } from "../../platform/process.ts";
import type { Sqlite } from "../../platform/sqlite.ts";
import type { LeftOut, RecordedSession } from "../adapter.ts";
import { labelIn, listIn, objectIn, parsedIn, pathIn, textIn, timeIn } from "../fields.ts";
import { describeFile } from "../files.ts";
import { openDatabase, tablesOf } from "../history/database.ts";
import type { Line } from "../history/json-files.ts";
import { said } from "../history/recent-talk.ts";
import { Unread } from "../history/unread.ts";
import { workspaceFolder } from "../vscode/workspace.ts";
import { eventsOfTool, replyText } from "./wording.ts";

const [PERSON, MODEL] = [1, 2];

function valueUnder(database: Sqlite, key: string, unread?: Unread, table = "cursorDiskKV"): Line | undefined {
  const [{ json } = {}] = database.query(`SELECT CAST(value AS TEXT) AS json FROM ${table} WHERE key = ?`, key);
  if (typeof json !== "string") return undefined;
  releaseAfter(json.length);
  const value = parsedIn(json);
  if (!value) unread?.damaged();
  return value;
}

function keysUnder(database: Sqlite, prefix: string): string[] {
  const sql = "SELECT key FROM cursorDiskKV WHERE key > ? AND key < ? ORDER BY rowid";
  return database
    .query<{ key: string }>(sql, `${prefix}:`, `${prefix};`)
    .map(({ key }) => key.slice(prefix.length + 1));
}

export async function* composersIn(file: string, leftOut: LeftOut, since: number): AsyncGenerator<RecordedSession> {
  using database = openDatabase(file);
  using unread = new Unread(file, leftOut);
  const tables = tablesOf(database);
  if (!tables.includes("cursorDiskKV")) return;
  const sql = "SELECT composerId, workspaceId, lastUpdatedAt, isSubagent FROM composerHeaders";
  const headers = new Map(
    (tables.includes("composerHeaders") ? database.query(sql) : []).map((row) => [row.composerId, row]),
  );
  const storage = join(dirname(dirname(file)), "workspaceStorage");
  const changedAt = timeIn((await describeFile(file))?.changedAt, 0);
  let listed: Map<unknown, string> | undefined;
  for (const id of keysUnder(database, "composerData")) {
    const header = headers.get(id) ?? {};
    if (header.isSubagent || timeIn(header.lastUpdatedAt, changedAt) <= since) continue;
    await giveWay();
    const composer = valueUnder(database, `composerData:${id}`, unread);
    if (!composer || composer.subagentInfo || timeIn(composer.lastUpdatedAt, changedAt) <= since) continue;
    if (listIn(composer.fullConversationHeadersOnly ?? composer.conversation ?? [{}]).length === 0) continue;
    const { fsPath, path } = objectIn(objectIn(composer.workspaceIdentifier).uri);
    let folder = pathIn(fsPath ?? path) ?? workspaceFolder(join(storage, labelIn(header.workspaceId)));
    if (!folder) {
      listed ??= await listedByWorkspaces(storage);
      folder = listed.get(id);
    }
    const at = timeIn(composer.createdAt, changedAt);
    yield { id, file, folder, branch: textIn(composer.createdOnBranch), events: () => eventsOf(file, id, at, leftOut) };
  }
}

/** Older versions say whose a chat is only in each workspace's own database. */
async function listedByWorkspaces(storage: string): Promise<Map<unknown, string>> {
  const folders = new Map<unknown, string>();
  for (const name of await readdir(storage).catch(() => [])) {
    const folder = workspaceFolder(join(storage, name));
    try {
      using database = openDatabase(join(storage, name, "state.vscdb"));
      const composers = listIn(valueUnder(database, "composer.composerData", undefined, "ItemTable")?.allComposers);
      if (folder) for (const { composerId } of composers) folders.set(composerId, folder);
    } catch {
      // Its chats are then of no known folder, which is reported.
    }
  }
  return folders;
}

function* eventsOf(file: string, id: string, start: number, leftOut: LeftOut): Generator<SessionEvent> {
  using database = openDatabase(file);
  using unread = new Unread(file, leftOut);
  const { fullConversationHeadersOnly: order, conversation } = valueUnder(database, `composerData:${id}`) ?? {};
  const listed = listIn(
    order ?? conversation ?? keysUnder(database, `bubbleId:${id}`).map((bubbleId) => ({ bubbleId })),
  );
  let at = start;
  for (const entry of listed) {
    const bubble = valueUnder(database, `bubbleId:${id}:${entry.bubbleId}`, unread) ?? entry;
    at = timeIn(bubble.createdAt, at);
    const [text, bubbleId] = [textIn(bubble.text) ?? "", textIn(entry.bubbleId)];
    if (bubble.type === PERSON) yield* said("prompt", bubble.isSimulatedMsg ? "" : text, at, bubbleId);
    else if (bubble.type === MODEL) yield* said("reply", bubble.isThought ? "" : replyText(text), at, bubbleId);
    else if (bubble !== entry) unread.unknown(`bubble ${bubble.type}`);
    const { name, params, rawArgs, result, status, toolCallId } = objectIn(bubble.toolFormerData);
    if (name) yield { type: "call", at };
    const call = {
      name,
      input: params || rawArgs,
      failed: status === "error" || undefined,
      id: textIn(toolCallId),
      at,
    };
    if (status === "completed" || status === "error") yield* eventsOfTool(call, result);
  }
}
