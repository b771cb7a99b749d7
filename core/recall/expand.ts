import type { Graph } from "../edge.ts";
import { walk } from "../graph/walk.ts";
import type { Head } from "./head.ts";

const SEEDS = 5;
/** A seed's weight falls by e for each so many points that it trails the leader. */
const SEED_SPREAD = 2;
/** The most of its distance to the seed that a link closes: what is linked to a hit ranks behind that hit. */
const MOST_PULL = 0.85;

/** Lifts what the best hits link to towards them, which brings in answers that the query does not resemble. */
export async function expand(head: Head, graph: Graph): Promise<void> {
  const best = head.ordered().slice(0, SEEDS);
  const seeds = new Map(best.map((seed) => [seed.memory.id, { seed, score: seed.score }]));
  const weights = new Map(
    best.map(({ memory, score }) => [memory.id, Math.exp((score - best[0].score) / SEED_SPREAD)]),
  );
  for (const path of await walk(graph, weights, (id) => head.haystack.visibleSlot(id) !== undefined)) {
    const [from, candidate] = [seeds.get(path.seed), head.admit(path.id)];
    if (!from || !candidate || candidate.score >= from.score) continue;
    candidate.source = from.seed;
    candidate.add({ link: (from.score - candidate.score) * Math.min(MOST_PULL, path.pull) });
  }
}
