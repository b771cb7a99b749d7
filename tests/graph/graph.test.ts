import { expect, test } from "bun:test";
import fc from "fast-check";
import { anchoredIds } from "../../core/graph/anchored.ts";
import { walk } from "../../core/graph/walk.ts";
import { GraphologyGraph } from "../../storage/graphology-graph.ts";

const edge = (source, target, weight = 1, kind = "entity") => ({ source, target, kind, weight });
const touching = (edges, ids) => edges.filter(({ source, target }) => ids.includes(source) || ids.includes(target));
const graphOf = (edges) => new GraphologyGraph(async (ids) => touching(edges, ids));

test("through any reads and relinks, the graph gives what the store holds", async () => {
  const id = fc.integer({ min: 1, max: 7 });
  const step = fc.record({
    read: fc.array(id, { maxLength: 3 }),
    source: id,
    targets: fc.uniqueArray(id),
    weight: fc.constantFrom(0.2, 0.9),
  });
  const property = fc.asyncProperty(fc.array(step, { maxLength: 25, size: "max" }), async (steps) => {
    let edges = [];
    const graph = new GraphologyGraph(async (ids) => touching(edges, ids));
    for (const { read, source, targets, weight } of steps) {
      edges = edges.filter((old) => old.source !== source);
      const free = targets.filter(
        (target) => target !== source && touching(touching(edges, [source]), [target]).length === 0,
      );
      const owned = free.map((target) => edge(source, target, weight));
      edges.push(...owned);
      graph.relinked([source], owned);
      for (const [node, neighbours] of await graph.neighbours(read, 3)) {
        const stored = touching(edges, [node]).map((link) => ({
          id: link.source + link.target - node,
          kind: link.kind,
          weight: link.weight,
        }));
        expect(neighbours).toEqual(stored.sort((a, b) => b.weight - a.weight || a.id - b.id).slice(0, 3));
      }
    }
  });
  await fc.assert(property, { seed: 6 });
});

test("a load that a relink overtakes is not kept", async () => {
  let edges = [edge(1, 2)];
  const graph = new GraphologyGraph(async (ids) => touching(edges, ids));
  const reading = graph.neighbours([1], 5);
  edges = [edge(1, 3)];
  graph.relinked([1], edges);
  await reading;
  expect((await graph.neighbours([1], 5)).get(1).map(({ id }) => id)).toEqual([3]);
});

const reach = async (edges, isVisible = () => true) =>
  (await walk(graphOf(edges), new Map([[1, 1]]), isVisible)).map(({ id }) => id);

test("a walk goes two steps and no further", async () => {
  expect(await reach([edge(1, 2), edge(3, 2), edge(3, 4)])).toEqual([2, 3]);
});

test("a walk neither returns nor passes through what is not visible", async () => {
  expect(await reach([edge(1, 2), edge(2, 3), edge(1, 4, 0.5)], (id) => id !== 2)).toEqual([4]);
});

test("a hub with thousands of links gives only a few", async () => {
  const spokes = Array.from({ length: 5000 }, (_, at) => edge(at + 2, 1));
  expect(await reach(spokes)).toHaveLength(6);
});

test("a strong neighbour anchors a weak memory, but not through another, nor by contradicting it", async () => {
  const graph = graphOf([edge(1, 2), edge(2, 3), edge(4, 1, 1, "conflict")]);
  expect(await anchoredIds([2, 3, 4, 5], graph, (id) => id === 1)).toEqual(new Set([2]));
});

test("of two edges between a pair the heavier counts, and the other outlives it", async () => {
  const graph = graphOf([edge(1, 2, 0.9), edge(2, 1, 0.4)]);
  expect((await graph.neighbours([1], 5)).get(1)).toMatchObject([{ id: 2, weight: 0.9 }]);
  graph.relinked([1], []);
  expect((await graph.neighbours([1], 5)).get(1)).toMatchObject([{ id: 2, weight: 0.4 }]);
});
