import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { PAGE } from "../../storage/neo4j/mirror.ts";
import { until } from "../support/home.ts";
import { cuttable, NEO4J } from "../support/services.ts";
import { graphsOf, linkedTo, neighboursOf, runCypher } from "./graphs.ts";
import { adding, commit, edge, newSpace, newStore, relink } from "./stores.ts";

const OF_SPACE = "n.space ENDS WITH $space";
const failureOf = (graph) => graph.neighbours([1], 5).then(undefined, (error) => error);

async function linksIn(space) {
  const [{ links }] = await runCypher(`MATCH (n)-[l:LINK]->() WHERE ${OF_SPACE} RETURN count(l) AS links`, { space });
  return links;
}

describe.skipIf(!NEO4J)("Neo4j", () => {
  let opened: Awaited<ReturnType<typeof newStore>>;
  beforeAll(async () => {
    opened = await newStore("PGlite");
  });
  afterAll(() => opened.dispose());

  /** A space in which each memory links to the one before it. */
  async function chain(length = 4) {
    const space = newSpace();
    const ids = Array.from({ length }, (_, at) => at + 1);
    const edges = ids.slice(1).map((id) => [id, [edge(id, id - 1)]]);
    await commit(opened.store, space, { ...adding(space, ids), edges });
    return space;
  }

  test("the graph is walked in Neo4j, and a check mends links that were changed there", async () => {
    await using graphs = await graphsOf(opened, { uri: NEO4J.uri });
    const space = await chain(2);
    const graph = graphs.of(space);
    const weight = async () => (await neighboursOf(graph, [1])).get(1)[0].weight;
    expect(await weight()).toBe(0.5);
    await runCypher(`MATCH (n)-[l:LINK]->() WHERE ${OF_SPACE} SET l.weight = 0.9`, { space });
    expect(await weight()).toBe(0.9);
    expect(await until(() => graphs.check().catch(() => undefined))).toMatch(/\d links.*rebuilt: 1$/);
    expect(await weight()).toBe(0.5);
  });

  test("what was written while it was away arrives when it is back, unasked", async () => {
    using proxy = await cuttable(NEO4J.uri);
    await using graphs = await graphsOf(opened, { uri: proxy.url });
    const space = await chain();
    const graph = graphs.of(space);
    expect(await linkedTo(graph, 1)).toEqual([2]);

    proxy.cut();
    await relink(opened.store, space, graph, [4], [edge(4, 1), edge(4, 2)]);
    expect(await failureOf(graph)).toMatchObject({ code: "unavailable" });
    expect(await graphs.state()).toMatch(/cannot be reached|does not answer/);

    proxy.mend();
    await until(async () => (await linksIn(space)) === 4);
    expect(await linkedTo(graph, 1)).toEqual([2, 4]);
  });

  test("a silent server is waited for once, and used again when it answers", async () => {
    using proxy = await cuttable(NEO4J.uri);
    await using graphs = await graphsOf(opened, { uri: proxy.url });
    const graph = graphs.of(await chain());
    await linkedTo(graph, 1);

    proxy.stall();
    expect((await failureOf(graph)).message).toContain("does not answer");
    const nextTurn = new Promise((resolve) => setImmediate(resolve, "waited"));
    expect(await Promise.race([failureOf(graph), nextTurn])).toMatchObject({ code: "unavailable" });

    proxy.mend();
    expect(await linkedTo(graph, 1)).toEqual([2]);
  });

  test("a graph that was deleted is rebuilt, however many pages it takes", async () => {
    await using graphs = await graphsOf(opened, { uri: NEO4J.uri });
    const length = 2 * PAGE + 10;
    const space = await chain(length);
    const graph = graphs.of(space);
    expect(await linkedTo(graph, PAGE)).toEqual([PAGE - 1, PAGE + 1]);
    await runCypher(`MATCH (n) WHERE ${OF_SPACE} DETACH DELETE n`, { space });
    expect(await linkedTo(graph, length)).toEqual([length - 1]);
    expect(await linksIn(space)).toBe(length - 1);
  });

  test("a rebuild that its process abandoned is taken over", async () => {
    await using graphs = await graphsOf(opened, { uri: NEO4J.uri });
    const space = await chain();
    await linkedTo(graphs.of(space), 1);
    await runCypher(`MATCH (n:MemoryNode {id: 2}) WHERE ${OF_SPACE} DETACH DELETE n`, { space });
    const abandon = "SET n.position = null, n.version = 'another', n.written = 0";
    await runCypher(`MATCH (n:MemorySpace) WHERE ${OF_SPACE} ${abandon}`, { space });
    expect(await linkedTo(graphs.of(space), 1)).toEqual([2]);
  });

  test("links of a history that a restore undid are dropped, though the position is the same", async () => {
    await using graphs = await graphsOf(opened, { uri: NEO4J.uri });
    const space = await chain();
    expect(await linkedTo(graphs.of(space), 1)).toEqual([2]);
    await opened.database.sql.query("update edges set target = 1 where space = $1", [space]);
    await opened.database.sql.query("update changes set at = at + 1 where space = $1", [space]);
    expect(await linkedTo(graphs.of(space), 1)).toEqual([2, 3, 4]);
  });

  test("replicas bring one graph forward together, and another store's is not theirs", async () => {
    const shared = { uri: NEO4J.uri, epoch: crypto.randomUUID() };
    await using first = await graphsOf(opened, shared);
    await using second = await graphsOf(opened, shared);
    const space = await chain(12);
    const both = [first.of(space), second.of(space)];
    for (let id = 3; id <= 12; id++) {
      await relink(opened.store, space, both[0], [id], [edge(id, 1)]);
      both[1].relinked([id], [edge(id, 1)]);
      const lasts = await Promise.all(both.map(async (graph) => (await neighboursOf(graph, [1], 20)).get(1).at(-1).id));
      expect(lasts).toEqual([id, id]);
    }
    expect(await linksIn(space)).toBe(11);

    await using stranger = await graphsOf(opened, { uri: NEO4J.uri });
    await linkedTo(stranger.of(space), 1);
    expect(await linksIn(space)).toBe(22);
  });

  test("a refused login names the settings", async () => {
    const settings = { ...opened.settings, neo4j_user: "nobody" };
    await using graphs = await graphsOf({ ...opened, settings }, { uri: NEO4J.uri, password: "hunter2-wrong" });
    const state = await until(async () => (await graphs.state()).match(/.*refused the login.*/)?.[0]);
    expect(state).toContain("MEMORY_NEO4J_PASSWORD");
    expect(state).not.toContain("hunter2");
  });
});

test.each(["http://127.0.0.1:7474", "127.0.0.1", "bolt://neo4j:hunter2@127.0.0.1"])(
  "%s is no Neo4j URI",
  async (uri) => {
    const error = await graphsOf({ settings: {}, store: undefined }, { uri }).catch((thrown) => thrown);
    expect(error.message).toContain("MEMORY_NEO4J_URI: it must look like");
    expect(error.message).not.toContain("hunter2");
  },
);
