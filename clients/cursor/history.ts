/**
 * Cursor has three stores: the editor's database, one database for each chat of the command line, and transcripts that
 * repeat both. A chat has one id in all of them, so it is stored once.
 */
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { appDataFolder } from "../../platform/app-folders.ts";
import { isSqlite } from "../../platform/sqlite.ts";
import { hasJson } from "../../transfer/format.ts";
import type { History } from "../adapter.ts";
import { objectIn } from "../fields.ts";
import { readerOf } from "../history/session-files.ts";
import { agentChatIn, transcriptIn } from "./agent-chats.ts";
import { composersIn } from "./composers.ts";

const DATABASES = ["state.vscdb", "store.db"];

export const history: History = {
  // The databases come first, since transcripts have neither times nor results.
  folders: () => [
    join(appDataFolder(), "Cursor", "User", "globalStorage", "state.vscdb"),
    ...["chats", "projects"].map((name) => join(homedir(), ".cursor", name)),
  ],
  recognises: (sample) =>
    isSqlite(sample.bytes)
      ? DATABASES.includes(basename(sample.name))
      : hasJson(sample, (line) => "role" in line && "content" in objectIn(line.message)),
  read: readerOf({
    files: /\.vscdb$|\/store\.db$|(?<!\/subagents\/[^/]*)\.jsonl$|\/agent-transcripts\/[^/]*\.txt$/,
    within: ["User", "globalStorage", "chats", "projects", "agent-transcripts"],
    depth: 4,
    sessionsIn(file, leftOut, since) {
      if (file.endsWith(".vscdb")) return composersIn(file, leftOut, since);
      return file.endsWith(".db") ? agentChatIn(file, leftOut) : transcriptIn(file, leftOut);
    },
  }),
};
