import type { EdgeKind, Graph, Neighbour } from "../model/edge.ts";

const DEPTH = 2;
/** The links followed from one memory, and the memories that a second step starts from. They tame a hub. */
const FAN_OUT = 6;
const FRONTIER = 3;
/** More are read than followed, since some lead to memories that the caller cannot see. */
export const NEIGHBOURS_READ = 64;
/** A path weaker than this is not worth another step. */
const LEAST_PULL = 0.25;

/** How much of a memory's relevance a link passes on. A thread's order is scored as context, and not walked. */
const PASSED_ON: Record<EdgeKind, number> = { entity: 1, stated: 1, similar: 0.4, conflict: 0.3, thread: 0 };
const SECOND_STEP = 0.5;

export interface Reached {
  readonly id: number;
  /** The start of the path. */
  readonly seed: number;
  /** The seed's weight times the weights along the path, 0 to 1. */
  readonly pull: number;
}

/** Walks breadth first from weighted seeds, through visible memories only. Gives each memory's strongest path. */
export async function walk(
  graph: Graph,
  seeds: ReadonlyMap<number, number>,
  isVisible: (id: number) => boolean,
): Promise<Reached[]> {
  const reached = new Map<number, Reached>();
  const visited = new Set<number>();
  let frontier: Reached[] = [...seeds].map(([id, pull]) => ({ id, seed: id, pull }));
  for (let depth = 0; depth < DEPTH && frontier.length > 0; depth++) {
    const ids = frontier.map(({ id }) => id);
    const neighbours = await graph.neighbours(ids, NEIGHBOURS_READ);
    for (const from of frontier) {
      visited.add(from.id);
      for (const link of followed(neighbours.get(from.id) ?? [], (id) => id !== from.seed && isVisible(id))) {
        const pull = from.pull * passedOn(link) * SECOND_STEP ** depth;
        if (pull > (reached.get(link.id)?.pull ?? 0)) reached.set(link.id, { id: link.id, seed: from.seed, pull });
      }
    }
    frontier = [...reached.values()]
      .filter(({ id, pull }) => !visited.has(id) && pull * SECOND_STEP >= LEAST_PULL)
      .sort((a, b) => b.pull - a.pull)
      .slice(0, FRONTIER);
  }
  return [...reached.values()];
}

function followed(links: readonly Neighbour[], isOpen: (id: number) => boolean): Neighbour[] {
  return links
    .filter((link) => passedOn(link) > 0 && isOpen(link.id))
    .sort((a, b) => passedOn(b) - passedOn(a))
    .slice(0, FAN_OUT);
}

function passedOn({ kind, weight }: Neighbour): number {
  return weight * PASSED_ON[kind];
}
