import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import fc from "fast-check";
import { EDGE_KINDS } from "../../core/model/edge.ts";
import { NEO4J } from "../support/services.ts";
import { graphsOf, linkedTo, neighboursOf } from "./graphs.ts";
import { adding, commit, edge, newSpace, newStore, relink } from "./stores.ts";

const IDS = [1, 2, 3, 4, 5, 6];

let opened: Awaited<ReturnType<typeof newStore>>;
beforeAll(async () => {
  opened = await newStore("PGlite");
});
afterAll(() => opened.dispose());

/** The contract, spelt out over a plain list. */
function expected(edges, id, limit) {
  return edges
    .filter(({ source, target }) => source === id || target === id)
    .map(({ source, target, kind, weight }) => ({ id: source === id ? target : source, kind, weight }))
    .sort((a, b) => b.weight - a.weight || a.id - b.id || a.kind.localeCompare(b.kind))
    .filter((neighbour, at, all) => all.findIndex((other) => other.id === neighbour.id) === at)
    .slice(0, limit);
}

for (const kind of ["graphology", "Neo4j"]) {
  describe.skipIf(kind === "Neo4j" && !NEO4J)(`the graph in ${kind}`, () => {
    let graphs: Awaited<ReturnType<typeof graphsOf>>;
    beforeAll(async () => {
      graphs = await graphsOf(opened, { uri: kind === "Neo4j" ? NEO4J?.uri : undefined });
    });
    afterAll(() => graphs.close());

    async function graphWith(edges, space = newSpace()) {
      await commit(opened.store, space, adding(space, IDS));
      await relink(opened.store, space, undefined, IDS, edges);
      const graph = graphs.of(space);
      return { space, graph, relink: (sources, next) => relink(opened.store, space, graph, sources, next) };
    }

    test("neighbours come from both ends, heaviest first, ties by lower id", async () => {
      const { graph } = await graphWith([edge(3, 1, 0.5), edge(5, 3, 1, "stated"), edge(3, 2, 0.5), edge(4, 3, 0.125)]);
      expect((await neighboursOf(graph, [3], 3)).get(3)).toEqual([
        { id: 5, kind: "stated", weight: 1 },
        { id: 1, kind: "similar", weight: 0.5 },
        { id: 2, kind: "similar", weight: 0.5 },
      ]);
      expect((await neighboursOf(graph, [3], Number.MAX_SAFE_INTEGER)).get(3)).toHaveLength(4);
    });

    test("every id that is asked about has a list, if only an empty one", async () => {
      const { graph } = await graphWith([edge(2, 1)]);
      expect(Object.fromEntries(await neighboursOf(graph, [6, 99, 6]))).toEqual({ 6: [], 99: [] });
      expect((await neighboursOf(graph, [])).size).toBe(0);
      expect(await linkedTo(graphs.of(newSpace()), 1)).toEqual([]);
    });

    test("relinking replaces what a memory owns, and keeps what points to it", async () => {
      const { graph, relink } = await graphWith([edge(2, 1), edge(3, 2)]);
      expect(await linkedTo(graph, 2)).toEqual([1, 3]);
      await relink([2], [edge(2, 4)]);
      expect(await linkedTo(graph, 2)).toEqual([3, 4]);
      expect(await linkedTo(graph, 1)).toEqual([]);
    });

    test("of two memories that link to each other, the heavier link counts, and the other outlives it", async () => {
      const { graph, relink } = await graphWith([edge(1, 2, 1, "conflict"), edge(2, 1, 0.5)]);
      expect((await neighboursOf(graph, [2])).get(2)).toEqual([{ id: 1, kind: "conflict", weight: 1 }]);
      await relink([1], []);
      expect((await neighboursOf(graph, [2])).get(2)).toEqual([{ id: 1, kind: "similar", weight: 0.5 }]);
    });

    test("a removed memory is nobody's neighbour once the space is loaded again", async () => {
      const { graph, space } = await graphWith([edge(2, 1), edge(3, 2)]);
      expect(await linkedTo(graph, 3)).toEqual([2]);
      await commit(opened.store, space, { removed: [2], edges: [[2, []]] });
      const reloaded = graphs.of(space);
      expect([await linkedTo(reloaded, 1), await linkedTo(reloaded, 3)]).toEqual([[], []]);
    });

    test("spaces keep apart, whatever their names hold", async () => {
      const one = await graphWith([edge(2, 1)], `user:'}) MATCH (n) DETACH DELETE n // \`$space\` \\u0027 ${kind}`);
      const other = await graphWith([edge(3, 1)]);
      expect([await linkedTo(one.graph, 1), await linkedTo(other.graph, 1)]).toEqual([[2], [3]]);
    });

    test("it answers inside a write's transaction", async () => {
      const { graph, space } = await graphWith([edge(2, 1)]);
      expect(await opened.store.exclusively(space, () => linkedTo(graph, 1))).toEqual([2]);
    });

    test("after any changes it agrees with a plain list of edges", async () => {
      const id = fc.constantFrom(...IDS);
      const link = fc.tuple(id, fc.constantFrom(0, 0.123, 0.5, 1), fc.constantFrom(...EDGE_KINDS));
      const step = fc.tuple(id, fc.uniqueArray(link, { selector: ([target]) => target }), fc.subarray(IDS));
      const property = fc.asyncProperty(fc.array(step, { minLength: 4 }), fc.nat(5), async (steps, limit) => {
        const { graph, relink } = await graphWith([]);
        let edges = [];
        for (const [source, links, asked] of steps) {
          const owned = links.filter(([target]) => target !== source).map((rest) => edge(source, ...rest));
          edges = [...edges.filter((kept) => kept.source !== source), ...owned];
          await relink([source], owned);
          const wanted = new Map(asked.map((each) => [each, expected(edges, each, limit)]));
          expect(await neighboursOf(graph, asked, limit)).toEqual(wanted);
        }
      });
      await fc.assert(property, { seed: 8, numRuns: kind === "Neo4j" ? 3 : 20, endOnFailure: true });
    });
  });
}
