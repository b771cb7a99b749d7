import { resolve } from "node:path";
import type { Settings } from "../../home/settings.ts";
import type { Entry, Format } from "../../transfer/format.ts";
import { ADAPTERS } from "../registry.ts";
import { historyRecords, type Reading } from "./history-records.ts";

/** An import format for each client that has a history. */
export async function historyFormats(
  settings: Pick<Settings, "capture_exclude" | "capture_commands">,
): Promise<Format[]> {
  const formats = ADAPTERS.map(async (adapter): Promise<Format[]> => {
    const history = await adapter.history?.();
    if (!history) return [];
    const read = (path: string | undefined): AsyncIterable<Entry> => entriesOf(path, { adapter, history, settings });
    return [
      {
        name: adapter.id,
        recognises: history.recognises,
        history: { isOwnFolder: (path) => history.folders().some((own) => resolve(own) === path), read },
        async *read(input) {
          yield* read(await input.path());
        },
      },
    ];
  });
  return (await Promise.all(formats)).flat();
}

/** Its records are numbered, not its lines. */
async function* entriesOf(path: string | undefined, reading: Omit<Reading, "onNotice">): AsyncGenerator<Entry> {
  const notices: Entry[] = [];
  let line = 0;
  for await (const { record } of historyRecords(path, {
    ...reading,
    onNotice: (notice, about) => notices.push({ notice, about }),
  })) {
    yield* notices.splice(0);
    yield { line: ++line, record };
  }
  yield* notices;
}
