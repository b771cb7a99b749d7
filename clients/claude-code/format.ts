import { join, resolve } from "node:path";
import { type Entry, type Format, hasJson, type Input } from "../../transfer/format.ts";
import { claudeFolder } from "./folders.ts";
import { readHistory } from "./history.ts";

/** Claude Code's history under a transcript or folder; by default, all of it. Its records are numbered, not its lines. */
export async function* historyEntries(path?: string): AsyncGenerator<Entry> {
  let line = 0;
  for await (const record of readHistory(path)) yield { line: ++line, record };
}

export const claudeCode: Format = {
  name: "claude-code",
  history: {
    isOwnFolder: (path) => [claudeFolder(), join(claudeFolder(), "projects")].some((own) => resolve(own) === path),
    read: historyEntries,
  },
  recognises: (sample) =>
    hasJson(
      sample,
      (value) => "sessionId" in value && ("parentUuid" in value || ("message" in value && "type" in value)),
    ),
  async *read(input: Input): AsyncGenerator<Entry> {
    yield* historyEntries(await input.path());
  },
};
