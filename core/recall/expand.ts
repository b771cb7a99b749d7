import { walk } from "../graph/walk.ts";
import type { Graph } from "../model/edge.ts";
import type { Candidate } from "./candidate.ts";
import type { Shortlist } from "./shortlist.ts";

const SEEDS = 5;
/** A seed's weight falls by e for each so many points that it trails the leader. */
const SEED_SPREAD = 2;
/** The most of its distance to the seed that a link closes: what is linked to a hit ranks behind that hit. */
const MOST_PULL = 0.85;
/** Each further link lifts by this much less, so that a hub's neighbours do not push the direct matches out. */
const NEXT_LINK = 0.6;
/** Weaker paths than the best so many would lift by next to nothing, and scoring what they reach takes time. */
const MOST_PATHS = 10;

/** Lifts what the best hits link to towards them, which brings in answers that the query does not resemble. */
export async function expand(shortlist: Shortlist, graph: Graph): Promise<void> {
  const best = shortlist.contenders().slice(0, SEEDS);
  const seeds = new Map(best.map((seed) => [seed.memory.id, seed]));
  const weights = new Map(
    best.map(({ memory, score }) => [memory.id, Math.exp((score - best[0].score) / SEED_SPREAD)]),
  );
  const paths = await walk(graph, weights, (id) => shortlist.corpus.visibleSlot(id) !== undefined);
  const strongest = paths.sort((a, b) => b.pull - a.pull || a.id - b.id).slice(0, MOST_PATHS);
  const lifts = strongest.flatMap(({ id, seed, pull }) => {
    const [source, candidate] = [seeds.get(seed), shortlist.admit(id)];
    if (!source || !candidate || candidate.score >= source.score) return [];
    const points =
      (source.score - candidate.score) * Math.min(MOST_PULL, pull) * unlikeness(shortlist, candidate, source);
    return [{ candidate, source, points, lifted: candidate.score + points }];
  });
  for (const [at, { candidate, source, points }] of lifts.sort((a, b) => b.lifted - a.lifted).entries()) {
    candidate.source = source;
    candidate.add({ link: points * NEXT_LINK ** at });
  }
}

/** A memory that matches the query nearly as well as the hit does has had its due, and gains little from the link. */
function unlikeness({ corpus }: Shortlist, { slot }: Candidate, hit: Candidate): number {
  const ratio = corpus.meaning(slot) / Math.max(1, corpus.meaning(hit.slot));
  return Math.max(0, Math.min(1, 2 * (1 - ratio)));
}
