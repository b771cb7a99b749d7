import type { Shown } from "../../core/operations/show.ts";

/** As many as there is room to read. */
export const NEIGHBOURS = 6;
const FURTHER = 2;

type Linked = Shown["links"][number];

export interface Branch {
  neighbour: Linked;
  further: Linked[];
}

/** `centre`'s neighbours, and beyond each the strongest of theirs. No memory comes twice. */
export function branchesOf(centre: Shown, neighbours: readonly Shown[]): Branch[] {
  const placed = new Set([centre.id, ...centre.links.map(({ id }) => id)]);
  return centre.links.map((neighbour) => {
    const { links = [] } = neighbours.find(({ id }) => id === neighbour.id) ?? {};
    const further = links.filter(({ id }) => !placed.has(id)).slice(0, FURTHER);
    for (const { id } of further) placed.add(id);
    return { neighbour, further };
  });
}
