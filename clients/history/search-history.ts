import { existsSync } from "node:fs";
import { comparable } from "../../core/hashes.ts";
import { ADAPTERS } from "../registry.ts";
import { historyRecords } from "./history-records.ts";

/**
 * The first file of any client's history that holds a text, up to case and spacing, whether or not it was imported.
 * It sees what capture would see: nothing in a tool's result or a `<private>` block.
 */
export async function searchHistory(
  text: string,
): Promise<{ file: string; client: string; isNote: boolean } | undefined> {
  const settings = { capture_exclude: [], capture_commands: false };
  for (const adapter of ADAPTERS) {
    const history = await adapter.history?.();
    if (history?.inProject || !history?.folders().some((folder) => existsSync(folder))) continue;
    for await (const { record, file } of historyRecords(undefined, { adapter, history, settings, onNotice() {} })) {
      if ("content" in record && comparable(record.content).includes(comparable(text)))
        return { file, client: adapter.id, isNote: !record.thread };
    }
  }
  return undefined;
}
