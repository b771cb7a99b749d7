import type { Edge } from "../../core/model/edge.ts";
import type { MemoryView } from "../../core/model/view.ts";
import type { Shown } from "../../core/operations/show.ts";

/** As many as there is room to read. */
export const INNER_NODES = 8;
const OUTER_PER_INNER = 2;

/** Half the width and height of each ring, in hundredths of the canvas. */
const RINGS = [
  [0, 0],
  [23.5, 23.5],
  [41.5, 44],
] as const;

export interface Placed {
  memory: MemoryView;
  /** How many links from the centre. */
  depth: number;
  x: number;
  y: number;
}

export interface Layout {
  nodes: Placed[];
  edges: (Pick<Edge, "kind" | "weight"> & { from: Placed; to: Placed })[];
}

/** Rings around `centre`: its neighbours, and beyond each the strongest of theirs. The same links give the same picture. */
export function layOut(centre: Shown, neighbours: readonly Shown[]): Layout {
  const nodes = new Map<number, Placed>();
  const place = (memory: MemoryView, depth: number, angle: number): void => {
    const [width, height] = RINGS[depth];
    nodes.set(memory.id, { memory, depth, x: 50 + width * Math.cos(angle), y: 50 + height * Math.sin(angle) });
  };
  const sector = (2 * Math.PI) / neighbours.length;
  const spread = Math.min(sector / OUTER_PER_INNER, Math.PI / 4);

  place(centre, 0, 0);
  for (const [at, neighbour] of neighbours.entries()) place(neighbour, 1, (at + 0.5) * sector);
  for (const [at, { links }] of neighbours.entries()) {
    const further = links.filter(({ id }) => !nodes.has(id)).slice(0, OUTER_PER_INNER);
    for (const [nth, memory] of further.entries()) {
      place(memory, 2, (at + 0.5) * sector + (nth - (further.length - 1) / 2) * spread);
    }
  }

  const edges = new Map<string, Layout["edges"][number]>();
  for (const { id, links } of [centre, ...neighbours]) {
    for (const { id: other, link: kind, weight } of links) {
      const [from, to] = [nodes.get(id), nodes.get(other)];
      const pair = [id, other].sort().join();
      if (from && to && !edges.has(pair)) edges.set(pair, { from, to, kind, weight });
    }
  }
  return { nodes: [...nodes.values()], edges: [...edges.values()] };
}
