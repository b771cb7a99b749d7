import { basename, dirname } from "node:path";
import { readAutoMemory } from "../clients/claude-code/auto-memory.ts";
import { autoMemoryFolders, filesIn } from "../clients/claude-code/folders.ts";
import { keepNotes } from "../core/capture/store-captured.ts";
import type { Context } from "../core/operation.ts";
import { pagesOf } from "../core/queue.ts";

const AUTO_MEMORY_BOOKMARK = "auto-memory:";
const FILES_IN_A_STEP = 16;

/** Imports the auto-memory files that changed since they were last read. It yields between steps. */
export async function* captureAutoMemory(context: Context, transcript: string): AsyncGenerator<void> {
  const { caller, ports, space } = context;
  for (const folder of autoMemoryFolders(dirname(transcript), caller.project)) {
    const key = AUTO_MEMORY_BOOKMARK + folder;
    const known = ((await ports.store.bookmark(space.name, key)) ?? {}) as Record<string, number>;
    const files = await filesIn(folder, ".md");
    const changed = files.filter(({ path, changedAt }) => known[basename(path)] !== changedAt);
    if (changed.length === 0) continue;
    for (const page of pagesOf(changed, FILES_IN_A_STEP)) {
      if (page[0] !== changed[0]) yield;
      const read = page.map(async (file) => {
        const record = await readAutoMemory(file, null);
        return record ? [{ record, rewritten: basename(file.path) in known }] : [];
      });
      await keepNotes(context, (await Promise.all(read)).flat());
    }
    const times = Object.fromEntries(files.map(({ path, changedAt }) => [basename(path), changedAt]));
    await space.write((draft) => draft.setBookmark(key, times));
  }
}
