import { renameSync } from "node:fs";
import type { Engine } from "../core/engine.ts";
import type { Notices } from "../home/notices.ts";
import { filesOf } from "../home/paths.ts";
import type { Database } from "../storage/database.ts";
import { setAsidePath } from "../storage/pglite/data-directory.ts";
import { type Restored, restoreNewest } from "../storage/snapshots/restore.ts";

/** The rest are in the log. */
const LOSSES_TOLD = 20;

/** Fills a database that was just made from the snapshots, and tells the person what that did not bring back. */
export async function recover(
  home: string,
  created: NonNullable<Database["created"]>,
  engine: Engine,
  notices: Notices,
): Promise<void> {
  const { snapshots, log } = filesOf(home);
  const restored = await restoreNewest(snapshots, engine);
  const losses = restored?.losses ?? [];
  // New generations would push the damaged ones out, and a person may yet get something from them.
  const aside = losses.length > 0 ? setAsidePath(home, "snapshots") : undefined;
  if (restored || created.damage || created.hadStore) {
    const { setAside, cause } = created.damage ?? {};
    const sentences = [
      setAside
        ? `The store was damaged (${cause}) and has been set aside as ${setAside}.`
        : "The store's database was missing.",
      outcomeOf(restored),
      ...losses.slice(0, LOSSES_TOLD).map((loss) => `${loss}.`),
      losses.length > LOSSES_TOLD && `${losses.length - LOSSES_TOLD} more losses are in ${log}.`,
      aside && `The damaged snapshots are kept in ${aside}.`,
    ];
    notices.add(sentences.filter(Boolean).join(" "));
    for (const loss of losses.slice(LOSSES_TOLD)) notices.log(loss);
  }
  await created.finish();
  if (aside) renameSync(snapshots, aside);
}

function outcomeOf(restored: Restored | undefined): string {
  if (!restored)
    return "There was no snapshot to restore, so it starts empty: all that was stored before now is missing.";
  if (!restored.from)
    return "No snapshot was sound, so it holds only what could still be read from them, which may be nothing.";
  const since = restored.completeUntil ?? "that snapshot";
  return `It was restored from the snapshot ${restored.from}. Changes made after ${since} may be missing.`;
}
