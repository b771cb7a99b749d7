import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { Home, until } from "../support/home.ts";
import { cuttable, freshDatabase, NEO4J, neo4jEnv, POSTGRES } from "../support/services.ts";
import { runCypher } from "./graphs.ts";

const CLOCK = { MEMORY_NOW: "2026-03-01T12:00:00Z" };
const NOTES = [
  "The checkout service depends on Kestrel for its queue",
  "Kestrel is maintained by Priya Raman",
  "Priya Raman works from Lisbon and is away on Fridays",
  "The checkout service listens on port 8080",
  "Invoices are rendered by Quill, which needs the Noto fonts",
  "Quill broke in February when the fonts were left out of the image",
  "We use pnpm, never npm, in the storefront",
  "The storefront is deployed every Thursday morning",
  "Refunds above 500 euros need a second approval",
  "Le cache des prix est vidé chaque nuit à trois heures",
];
const QUERIES = [
  "Who looks after the queue of the checkout service?",
  "Which port does checkout listen on?",
  "Why did invoices fail?",
  "When is the price cache cleared?",
];

async function fill(home) {
  await home.import(NOTES.map((content) => ({ content })));
  await home.json(["remember", "The checkout service now listens on port 9090"]);
  await home.json(["update", "2", "Kestrel is maintained by Priya Raman and Tomas Berg"]);
  await home.json(["forget", "9"]);
}

/** Everything in each answer but the random uids. An answer that went without the graph is asked for again. */
async function answersOf(home) {
  const answers = [];
  for (const query of QUERIES) {
    const { memories } = await until(async () => {
      const answer = await home.json(["recall", "--peek", "--explain", "--fast", query]);
      return !answer.partial && answer;
    });
    answers.push(memories.map(({ uid: _, ...memory }) => memory));
  }
  return answers;
}

async function move(from, to) {
  const file = `${from.dir}/moved.jsonl`;
  await from.json(["export", file]);
  await to.json(["import", file, "--trust"]);
}

describe.skipIf(!POSTGRES || !NEO4J)("through the program", () => {
  const embedded = new Home(CLOCK);
  let expected: Awaited<ReturnType<typeof answersOf>>;
  beforeAll(async () => {
    await fill(embedded);
    expected = await answersOf(embedded);
  });
  afterAll(() => embedded.dispose());

  test("the answers that are compared owe something to the graph", () => {
    expect(expected.every((memories) => memories.length > 0)).toBe(true);
    expect(expected.flat().some((memory) => memory.signals.graph > 0)).toBe(true);
  });

  test("PostgreSQL recalls the same as PGlite, with graphology and with Neo4j", async () => {
    await using db = await freshDatabase();
    await using home = new Home({ ...CLOCK, MEMORY_DATABASE_URL: db.url });
    await fill(home);
    expect(await answersOf(home)).toEqual(expected);
    await home.run(["stop"]);
    const both = home.with(neo4jEnv());
    expect(await answersOf(both)).toEqual(expected);
    const { database, graph } = await both.json(["status"]);
    expect(`${database} ${graph}`).toMatch(/^PostgreSQL at 127.* Neo4j at 127/);
  });

  test("PGlite with Neo4j recalls the same, after writes that Neo4j missed, and gives it no text", async () => {
    using proxy = await cuttable(NEO4J.uri);
    const user = crypto.randomUUID();
    await using home = new Home({ ...CLOCK, ...neo4jEnv(proxy.url), MEMORY_USER: user });
    proxy.cut();
    await fill(home);
    const without = await home.json(["recall", "--peek", "--fast", QUERIES[1]]);
    expect(without.memories[0].content).toContain("9090");
    expect(without.partial).toEqual([expect.stringContaining("Recalled without the graph: Neo4j at")]);
    expect((await home.run(["doctor"])).stdout).toMatch(/graph +Neo4j at .* cannot be reached/);

    proxy.mend();
    const renamed = JSON.stringify(await answersOf(home)).replaceAll(user, "tester");
    expect(JSON.parse(renamed)).toEqual(expected);
    const sent = await runCypher(
      "MATCH (n) WHERE n.space ENDS WITH $user RETURN properties(n) AS node, [(n)-[l]-() | properties(l)] AS links",
      { user },
    );
    const names = new Set(sent.flatMap(({ node, links }) => [node, ...links].flatMap(Object.keys)));
    expect([...names].sort()).toEqual(["at", "id", "kind", "position", "space", "version", "weight", "written"]);
  });

  test("export and import move a store to a server and back", async () => {
    await using db = await freshDatabase();
    await using server = new Home({ ...CLOCK, MEMORY_DATABASE_URL: db.url });
    await using back = new Home(CLOCK);
    await move(embedded, server);
    expect(await answersOf(server)).toEqual(expected);
    await move(server, back);
    expect(await answersOf(back)).toEqual(expected);
  });
});
