/** An outdated memory is never delivered without its update ahead of it, even when only the old text matches the query. */
import type { Updates } from "../changes/updates.ts";
import type { Memory } from "../model/memory.ts";
import type { Hit } from "./hit.ts";
import type { Packed } from "./pack.ts";

/** An update that is not `visible`, as when a filter leaves it out, is only named by the mark. */
export function withUpdatesFirst(hits: readonly Hit[], updates: Updates, visible: (memory: Memory) => boolean): Hit[] {
  const ordered = new Map<number, Hit>();
  for (const hit of hits) {
    for (const update of updates.ahead(hit.memory).filter(visible)) {
      const own = hits.find(({ memory }) => memory.id === update.id);
      if (!ordered.has(update.id)) ordered.set(update.id, inPlaceOf(hit, update, own));
    }
    if (!ordered.has(hit.memory.id)) ordered.set(hit.memory.id, hit);
  }
  return [...ordered.values()];
}

/** Leaves out what fitted into a budget only because its update did not. */
export function withoutStranded({ kept, omitted }: Packed, hits: readonly Hit[], updates: Updates): Packed {
  const unfitted = new Set(hits.map(({ memory }) => memory.id));
  for (const { memory } of kept) unfitted.delete(memory.id);
  const whole = kept.filter(({ memory }) => !updates.ahead(memory).some(({ id }) => unfitted.has(id)));
  return { kept: whole, omitted: omitted + kept.length - whole.length };
}

/** The update takes the score of what it changes, and counts as a match if that does. */
function inPlaceOf({ score, match }: Hit, memory: Memory, own: Hit | undefined): Hit {
  const unranked = { similarity: 0, bm25: 0, passage: 0, via_graph: true, dropped: null };
  const signals = { ...own?.signals, newer: score - (own?.score ?? 0) };
  return { ...unranked, ...own, memory, score, signals, match: match || own?.match === true };
}
