import { Updates } from "../changes/updates.ts";
import { dayOf } from "../dates.ts";
import { anchoredIds } from "../graph/anchored.ts";
import type { Memory } from "../model/memory.ts";
import type { Context } from "../operation.ts";
import { type Catalog, WHOLE_SPACE } from "../ports/store.ts";
import { giveWay, pagesOf } from "../queue.ts";
import { readUnexpired } from "./expiry.ts";
import { FADE_THRESHOLD, strengthAfter } from "./strength.ts";

export const FORGETTING = ["fade", "delete", "off"] as const;
export type Forgetting = (typeof FORGETTING)[number];

export interface Swept {
  /** Those that faded or were deleted, or would. */
  weak: Memory[];
  /** How many weak ones a strong neighbour kept in view. */
  anchored: number;
}

/** A memory's strength as the sweep sees it: only days on which its project was used have passed. */
export function strengthInUse(memory: Memory, { activity }: Catalog, now: number, timeZone: string): number {
  const days = activity.get(memory.project ?? WHOLE_SPACE) ?? [];
  const since = dayOf(memory.last_accessed_at, timeZone);
  return strengthAfter(memory, countUpTo(days, dayOf(now, timeZone)) - countUpTo(days, since));
}

/** Fades, or deletes, what is weak and neither pinned, approved, linked to something strong nor the update of what stays. */
export async function sweep(
  { actor, space, now, timeZone }: Context,
  mode: Forgetting,
  dryRun: boolean,
): Promise<Swept> {
  const { index, graph, catalog } = await (dryRun ? space.read() : readUnexpired({ space, now }));
  if (mode === "off") return { weak: [], anchored: 0 };
  const isWeak = (memory: Memory): boolean =>
    !memory.pinned && !memory.approved && strengthInUse(memory, catalog, now, timeZone) < FADE_THRESHOLD;
  const isSwept = ({ state }: Memory): boolean => state === "active" || (state === "faded" && mode === "delete");
  const isStrong = (id: number): boolean => {
    const neighbour = index.get(id);
    return neighbour?.state === "active" && strengthInUse(neighbour, catalog, now, timeZone) >= FADE_THRESHOLD;
  };

  const result: Swept = { weak: [], anchored: 0 };
  for (const page of pagesOf([...index.all()], 1000)) {
    const candidates = page.filter((memory) => isSwept(memory) && actor.mayChange(memory) && isWeak(memory));
    const anchored = await anchoredIds(
      candidates.map((memory) => memory.id),
      graph,
      isStrong,
    );
    result.anchored += anchored.size;
    result.weak.push(...candidates.filter((memory) => !anchored.has(memory.id)));
    await giveWay();
  }
  const going = new Set(result.weak.map(({ id }) => id));
  const needed = new Updates({ actor, now }, index).neededBy((memory) => isSwept(memory) && !going.has(memory.id));
  result.weak = result.weak.filter(({ id }) => !needed.has(id));
  if (dryRun) return result;

  for (const page of pagesOf(result.weak, 500)) {
    await space.write((draft) => {
      for (const { id } of page) {
        const memory = draft.loaded.index.get(id);
        if (!memory || !isSwept(memory) || !isWeak(memory)) continue;
        // Nobody chose this change, so it does not outrank an edit made on another machine.
        if (mode === "fade") draft.put({ ...memory, state: "faded" });
        else draft.remove(id, { uid: memory.uid, digests: [], purged_at: now });
      }
    });
    await giveWay();
  }
  return result;
}

/** How many of the sorted days are not after `day`. */
function countUpTo(days: readonly string[], day: string): number {
  let [low, high] = [0, days.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (days[middle] <= day) low = middle + 1;
    else high = middle;
  }
  return low;
}
