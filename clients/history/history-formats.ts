import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Entry, Format } from "../../transfer/format.ts";
import { sampleOf } from "../../transfer/open-input.ts";
import { ADAPTERS } from "../registry.ts";
import { historyRecords, type Reading } from "./history-records.ts";

type Source = Omit<Reading, "onNotice">;

/** An import format for each client that has a history. With `alone`, none takes in those that it covers. */
export async function historyFormats(settings: Reading["settings"], alone = false): Promise<Format[]> {
  const loaded = await Promise.all(
    ADAPTERS.map(async (adapter) => ({ adapter, settings, history: await adapter.history?.() })),
  );
  const sources = loaded.filter((each): each is Source => each.history !== undefined);
  return sources.map((own): Format => {
    const { adapter, history } = own;
    const all = [own, ...sources.filter((other) => !alone && adapter.covers?.includes(other.adapter.id))];
    async function* read(path: string | undefined): AsyncGenerator<Entry> {
      const present = all.filter(
        (each) => path !== undefined || each.history.folders().some((folder) => existsSync(folder)),
      );
      for (const source of present.length > 0 ? present : [own]) yield* entriesOf(path, source);
    }
    return {
      name: adapter.id,
      recognises: history.recognises,
      history: { isOwnFolder: (path) => history.folders().some((folder) => resolve(folder) === path), read },
      async *read(input) {
        const sample = await sampleOf(input);
        yield* entriesOf(await input.path(), all.find((each) => each.history.recognises(sample)) ?? own);
      },
    };
  });
}

/** Its records are numbered, not its lines. */
async function* entriesOf(path: string | undefined, reading: Source): AsyncGenerator<Entry> {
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
