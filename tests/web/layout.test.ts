import { expect, test } from "bun:test";
import fc from "fast-check";
import { branchesOf, NEIGHBOURS } from "../../web/graph/layout.ts";

const pairs = fc.array(fc.tuple(fc.nat(30), fc.nat(30)), { maxLength: 200, size: "max" });

function shown(id, edges, limit) {
  const others = edges.flatMap(([a, b]) => (a === b ? [] : a === id ? [b] : b === id ? [a] : []));
  return { id, links: [...new Set(others)].slice(0, limit).map((id) => ({ id, link: "similar", weight: 0.5 })) };
}

test("each memory is drawn once, under one that it is linked to", () => {
  fc.assert(
    fc.property(pairs, (edges) => {
      const centre = shown(0, edges, NEIGHBOURS);
      const neighbours = centre.links.map(({ id }) => shown(id, edges, 10));
      const branches = branchesOf(centre, neighbours);
      const ids = [0, ...branches.flatMap(({ neighbour, further }) => [neighbour, ...further]).map(({ id }) => id)];

      expect(branches.map(({ neighbour }) => neighbour)).toEqual(centre.links);
      expect(new Set(ids).size).toBe(ids.length);
      for (const [at, { further }] of branches.entries()) {
        expect(neighbours[at].links).toEqual(expect.arrayContaining(further));
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});
