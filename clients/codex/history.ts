import { basename, join } from "node:path";
import { hasJson } from "../../transfer/format.ts";
import type { History } from "../adapter.ts";
import { objectIn, textIn } from "../fields.ts";
import type { Line } from "../history/json-files.ts";
import { readerOf } from "../history/session-files.ts";
import { type Head, sessionLog } from "../history/session-log.ts";
import { codexFolder } from "./folder.ts";
import { RolloutReader } from "./rollout-reader.ts";

const FOLDERS = ["sessions", "archived_sessions"];
const ROLLOUT_NAME = /^rollout-.*?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})/;

/** The first releases wrote their header, and every item, with nothing around it. */
const isHeader = (line: Line): boolean => line.type === "session_meta" || ("instructions" in line && "id" in line);
const headersIn = (lines: readonly Line[]): Line[] =>
  lines.filter(isHeader).map((line) => objectIn(line.payload ?? line));

function headOf(file: string, lines: readonly Line[]): Head | undefined {
  const [header = {}] = headersIn(lines);
  const id = textIn(header.id, ROLLOUT_NAME.exec(basename(file))?.[1]);
  if (!id || "subagent" in objectIn(header.source)) return undefined;
  const told = /<cwd>(.*?)<\/cwd>/.exec(JSON.stringify(lines))?.[1].replaceAll("\\\\", "\\");
  return {
    id,
    folder: textIn(header.cwd, ...lines.map(({ payload }) => objectIn(payload).cwd), told),
    branch: textIn(objectIn(header.git).branch),
    scripted: header.source === "exec",
  };
}

const rollouts = sessionLog({
  headOf,
  reader({ head, at, unread }) {
    // A fork starts with copies of its ancestors' headers and turns.
    const eldest = headersIn(head).at(-1) ?? {};
    return new RolloutReader(textIn(eldest.forked_from_id, eldest.id), at, unread);
  },
  rewinds: ({ payload }) => objectIn(payload).type === "thread_rolled_back",
});

export const history: History = {
  folders: () => [codexFolder(), ...FOLDERS.map((name) => join(codexFolder(), name))],
  recognises: (sample) =>
    ROLLOUT_NAME.test(basename(sample.name)) || hasJson(sample, (line) => line.type === "session_meta"),
  read: readerOf({ files: /\.jsonl(?:\.zst)?$/, within: FOLDERS, depth: 4, sessionsIn: rollouts.sessionsIn }),
  transcripts: rollouts,
};
