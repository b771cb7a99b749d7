import { readFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { sha256 } from "../../core/hashes.ts";
import { readJson } from "../../platform/disk.ts";
import { hasJson } from "../../transfer/format.ts";
import type { History } from "../adapter.ts";
import { listIn, objectIn, textIn } from "../fields.ts";
import type { Line } from "../history/json-files.ts";
import { folderAmong, readerOf } from "../history/session-files.ts";
import { type Head, sessionLog } from "../history/session-log.ts";
import { ChatReader } from "./chat-reader.ts";
import { geminiFolder } from "./folder.ts";

const isHeader = (line: Line): boolean => "sessionId" in line && "projectHash" in line;

async function headOf(file: string, lines: readonly Line[]): Promise<Head | undefined> {
  const header = lines.find(isHeader) ?? {};
  const id = textIn(header.sessionId, /^session-.*-(\w{8})\.jsonl?$/.exec(basename(file))?.[1]);
  if (!id || header.kind === "subagent") return undefined;
  const own = dirname(dirname(file));
  const marked = await readFile(join(own, ".project_root"), "utf8").catch(() => "");
  return { id, folder: marked.trim() || hashedFolder(own, textIn(header.projectHash) ?? basename(own), lines) };
}

/** Older versions kept only a hash of the folder. It may be one that is known today, or one that a tool worked in. */
function hashedFolder(own: string, hash: string, lines: readonly Line[]): string | undefined {
  const known = objectIn(readJson<Line>(join(own, "..", "..", "projects.json"))?.projects);
  const named = lines
    .flatMap(({ toolCalls }) => listIn(toolCalls))
    .flatMap(({ args }) => Object.values(objectIn(args)));
  const paths = [process.cwd(), ...Object.keys(known), ...named.flatMap((each) => textIn(each) ?? [])];
  return folderAmong(paths, (folder) => sha256(folder) === hash);
}

const chats = sessionLog({
  headOf,
  reader: ({ at, unread }) => new ChatReader(at, unread),
  rewinds: (line) => "$rewindTo" in line,
});

export const history: History = {
  folders: () => [geminiFolder(), join(geminiFolder(), "tmp")],
  recognises: (sample) => hasJson(sample, (value, wrapper) => isHeader(value) || isHeader(wrapper)),
  // A subagent's chat lies one folder deeper.
  read: readerOf({
    files: /(?<!\/chats\/[^/]+\/[^/]+)\.jsonl?$/,
    within: ["tmp", "chats"],
    depth: 3,
    sessionsIn: chats.sessionsIn,
  }),
  transcripts: chats,
};
