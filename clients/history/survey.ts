import { existsSync } from "node:fs";
import type { Adapter } from "../adapter.ts";
import { describeFile } from "../files.ts";
import { foundIn, placesOf } from "./history-records.ts";

/** How much of one client's history is on this machine, or in this project. */
export interface FoundHistory {
  readonly client: string;
  readonly title: string;
  readonly places: readonly string[];
  readonly sessions: number;
  readonly commits: number;
  readonly bytes: number;
}

/** It reads no more of a session than its first lines, and stores nothing. */
export async function findHistories(adapters: readonly Adapter[]): Promise<FoundHistory[]> {
  const found: FoundHistory[] = [];
  for (const { id: client, title, history: load } of adapters) {
    const history = await load?.();
    if (!history) continue;
    const places = placesOf(history).filter((place) => existsSync(place));
    const commits = places.reduce((sum, place) => sum + (history.countCommits?.(place) ?? 0), 0);
    const [sessions, sizes] = [new Set<string>(), new Map<string, number>()];
    for await (const each of foundIn(history, history.countCommits ? [] : places, () => {})) {
      if ("events" in each) sessions.add(each.id);
      if (!sizes.has(each.file)) sizes.set(each.file, (await describeFile(each.file))?.size ?? 0);
    }
    const bytes = [...sizes.values()].reduce((sum, size) => sum + size, 0);
    if (commits + bytes > 0) found.push({ client, title, places, sessions: sessions.size, commits, bytes });
  }
  return found;
}
