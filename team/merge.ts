import { comparable } from "../core/hashes.ts";
import type { Recalled, RecallInput, Recollection } from "../core/operations/recall.ts";
import { estimateTokens } from "../core/recall/pack.ts";

const OVERHEAD_TOKENS = 8;

/** One recall's reply from two: each side in its own order, a text that both have once, within `k` and the budget. */
export function mergeRecollections(
  own: Recollection,
  team: Recollection,
  { k, budget = Number.POSITIVE_INFINITY }: Pick<RecallInput, "k" | "budget">,
): Recollection {
  const best = withoutCopies(interleave(own.memories, team.memories)).slice(0, k);
  const memories: Recalled[] = [];
  const unfitted = new Set<number | null>();
  let left = budget;
  for (const memory of best) {
    // Either side's first result was already made to fit the whole budget.
    const cost = estimateTokens(memory.content) + OVERHEAD_TOKENS;
    const lostItsUpdate = unfitted.has(memory.outdated_by);
    if ((cost > left && memories.length > 0) || lostItsUpdate) {
      unfitted.add(memory.id);
      continue;
    }
    left -= cost;
    memories.push(capped(memory, memories.at(-1)?.score ?? memory.score));
  }
  const partial = [...new Set([...(own.partial ?? []), ...(team.partial ?? [])])];
  return {
    memories,
    omitted: Math.min(k, best.length + own.omitted + team.omitted) - memories.length,
    ...(partial.length > 0 && { partial }),
    ...(memories.length === 0 && own.elsewhere && { elsewhere: own.elsewhere }),
  };
}

/** A score is relative to the store that gave it, so the two sides are compared by what is not. */
function evidence({ similarity, bm25 }: Recalled): number {
  return 0.6 * similarity + 0.4 * bm25;
}

function interleave(own: readonly Recalled[], team: readonly Recalled[]): Recalled[] {
  const merged: Recalled[] = [];
  let [a, b] = [0, 0];
  while (a < own.length && b < team.length) merged.push(evidence(team[b]) > evidence(own[a]) ? team[b++] : own[a++]);
  return [...merged, ...own.slice(a), ...team.slice(b)];
}

/** Of two copies the approved one is kept, else the user's own, which they can edit. */
function withoutCopies(memories: readonly Recalled[]): Recalled[] {
  const standing = ({ approved, space }: Recalled): number => (approved ? 2 : 0) + (space.startsWith("team:") ? 0 : 1);
  const copies = Map.groupBy(memories, ({ content }) => comparable(content));
  return [...copies.values()].map((group) => group.toSorted((a, b) => standing(b) - standing(a))[0]);
}

/** Scores never rise down a list, and signals sum to their score. */
function capped(memory: Recalled, most: number): Recalled {
  if (memory.score <= most) return memory;
  const shares = Object.entries(memory.signals ?? {}).map(([signal, share]) => [signal, (share * most) / memory.score]);
  return { ...memory, score: most, ...(memory.signals && { signals: Object.fromEntries(shares) }) };
}
