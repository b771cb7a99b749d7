/** The chats of VS Code, which are Copilot's. One is a JSON document, or a log of changes to such a document. */
import { basename, dirname, join } from "node:path";
import { appDataFolder } from "../../platform/app-folders.ts";
import { hasJson } from "../../transfer/format.ts";
import type { History, LeftOut, RecordedSession } from "../adapter.ts";
import { eventLogs } from "../copilot/history.ts";
import { labelIn, listIn, objectIn, textIn, timeIn } from "../fields.ts";
import { describeFile } from "../files.ts";
import { jsonObjectsIn, type Line } from "../history/json-files.ts";
import { readerOf } from "../history/session-files.ts";
import { Unread } from "../history/unread.ts";
import { eventsOfRequest } from "./request.ts";
import { workspaceFolder } from "./workspace.ts";

const [WHOLE, SET, PUSH, DELETE] = [0, 1, 2, 3];
const MOST_REQUESTS = 10_000;
/** The bulk of a chat, and no part of what was said. */
const BULK = [
  "toolCallResults",
  "renderedUserMessage",
  "renderedGlobalContext",
  "edits",
  "variableData",
  "resultDetails",
];

const isChat = (line: Line): boolean =>
  line.kind === WHOLE
    ? "requests" in objectIn(line.v)
    : "responderUsername" in line || ("requests" in line && "sessionId" in line);

function slim(value: unknown, depth = 8): unknown {
  if (typeof value !== "object" || value === null || depth === 0) return value;
  if (Array.isArray(value)) return value.map((each) => slim(each, depth - 1));
  const kept = Object.entries(value).filter(([name]) => !BULK.includes(name));
  return Object.fromEntries(kept.map(([name, each]) => [name, slim(each, depth - 1)]));
}

/** A request whose line was damaged still has its place, so that later changes find theirs. */
function change(chat: Line, { kind, k, v, i }: Line): void {
  const path = Array.isArray(k) ? k.map(labelIn) : [];
  const requests = path[0] === "requests" && Array.isArray(chat.requests) ? chat.requests : undefined;
  while (requests && requests.length <= Math.min(Number(path[1]), MOST_REQUESTS)) requests.push({});
  const key = path.pop();
  const holder = path.reduce((part, name) => objectIn(Object.hasOwn(part, name) && part[name]), chat);
  if (key === undefined || key === "__proto__" || (Array.isArray(holder) && !(Number(key) <= holder.length))) return;
  const old = holder[key];
  const kept = Array.isArray(old) ? old.slice(0, typeof i === "number" ? i : undefined) : [];
  holder[key] = kind === PUSH ? kept.concat(slim(v) ?? []) : slim(v);
}

async function* requestsIn(file: string, unread: Unread): AsyncGenerator<Line> {
  let chat: Line = { requests: [] };
  for await (const { line } of jsonObjectsIn(file, unread)) {
    if (line.kind === WHOLE) chat = objectIn(slim(line.v));
    else if ([SET, PUSH, DELETE].some((kind) => kind === line.kind)) change(chat, line);
    else if ("message" in line) yield line;
    else if (isChat(line)) unread.version(line.version, 3);
    else if (!("requests" in line)) unread.unknown(labelIn(line.kind));
  }
  unread.version(chat.version, 3);
  yield* listIn(chat.requests);
}

async function* sessionsIn(file: string, leftOut: LeftOut): AsyncGenerator<RecordedSession> {
  let first: Line = {};
  for await ({ line: first } of jsonObjectsIn(file)) break;
  if (!isChat(first) && !/chatSessions$/i.test(dirname(file))) return;
  yield {
    id: textIn(objectIn(first.v ?? first).sessionId) ?? basename(file).replace(/\.jsonl?$/, ""),
    file,
    folder: workspaceFolder(dirname(dirname(file))),
    async *events() {
      using unread = new Unread(file, leftOut);
      let at = timeIn((await describeFile(file))?.changedAt, 0);
      for await (const request of requestsIn(file, unread)) {
        at = timeIn(request.timestamp, at);
        yield* eventsOfRequest(request, at);
      }
    },
  };
}

export const history: History = {
  folders: () => ["Code", "Code - Insiders"].map((name) => join(appDataFolder(), name, "User", "workspaceStorage")),
  recognises: (sample) => hasJson(sample, isChat) || /^\s*\{[^[]*"responderUsername"/.test(sample.start),
  read: readerOf({
    files: /(?<!\/workspace|\/chatEditingSessions\/.*)\.jsonl?$/,
    within: ["User", "workspaceStorage", "chatSessions"],
    depth: 4,
    sessionsIn,
  }),
  transcripts: eventLogs,
};
