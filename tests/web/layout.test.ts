import { expect, test } from "bun:test";
import fc from "fast-check";
import { INNER_NODES, layOut } from "../../web/graph/layout.ts";

const pairs = fc.array(fc.tuple(fc.nat(30), fc.nat(30)), { maxLength: 200, size: "max" });

function shown(id, edges, limit) {
  const others = edges.flatMap(([a, b]) => (a === b ? [] : a === id ? [b] : b === id ? [a] : []));
  return { id, links: [...new Set(others)].slice(0, limit).map((id) => ({ id, link: "similar", weight: 0.5 })) };
}

test("each memory and link is drawn once, inside the canvas, and no two memories share a place", () => {
  fc.assert(
    fc.property(pairs, (edges) => {
      const centre = shown(0, edges, INNER_NODES);
      const neighbours = centre.links.map(({ id }) => shown(id, edges, 10));
      const { nodes, edges: drawn } = layOut(centre, neighbours);

      expect(nodes.filter(({ depth }) => depth === 1)).toHaveLength(neighbours.length);
      expect(new Set(drawn.map(({ from, to }) => [from.memory.id, to.memory.id].sort().join())).size).toBe(
        drawn.length,
      );
      for (const node of nodes) {
        expect(Math.max(Math.abs(node.x - 50), Math.abs(node.y - 50))).toBeLessThan(45);
        expect(nodes.filter(({ x, y }) => Math.abs(x - node.x) < 14 && Math.abs(y - node.y) < 6)).toEqual([node]);
        if (node.depth > 0) expect(drawn.some(({ to }) => to === node)).toBe(true);
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});
