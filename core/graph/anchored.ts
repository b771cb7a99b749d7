import type { Graph } from "../model/edge.ts";

const BATCH = 500;

/** The weak memories that a strong neighbour keeps from fading. Only a direct neighbour does, or nothing would fade. */
export async function anchoredIds(
  weakIds: Iterable<number>,
  graph: Graph,
  isStrong: (id: number) => boolean,
): Promise<Set<number>> {
  const ids = [...weakIds];
  const anchored = new Set<number>();
  for (let start = 0; start < ids.length; start += BATCH) {
    const neighbourhoods = await graph.neighbours(ids.slice(start, start + BATCH), Number.MAX_SAFE_INTEGER);
    for (const [id, neighbours] of neighbourhoods) {
      // A memory that contradicts another is no reason to keep it in view.
      if (neighbours.some((neighbour) => neighbour.kind !== "conflict" && isStrong(neighbour.id))) anchored.add(id);
    }
  }
  return anchored;
}
