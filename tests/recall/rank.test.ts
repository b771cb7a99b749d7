import { afterAll, describe, expect, test } from "bun:test";
import { DAY } from "../../core/forgetting/strength.ts";
import { weightsWithout } from "../../core/recall/features.ts";
import { pack } from "../../core/recall/pack.ts";
import { NOW } from "../search/memories.ts";
import { openStores } from "./stores.ts";

const stores = await openStores();
afterAll(stores.close);

const FOUND = [
  ["release day", "we deploy on Fridays"],
  ["when is the release", "Релиз переносим на пятницу"],
  ["дата релиза", "Релиз переносим на пятницу"],
  ["数据库", "我们上周把数据库迁移到了新的服务器上"],
  ["why do I keep seeing ERR_4021?", "ERR_4021 means the quota ran out"],
  ["k=60", "Rank fusion works best with k=60"],
  ["v1.2.3", "The leak was fixed in v1.2.3"],
  ["C++", "The renderer is written in C++"],
  ["a & !b", "The filter a & !b selects unread rows"],
  ["which food should we avoid at the team lunch", "Dana is allergic to peanuts"],
  ["where does my sister live", "My sister moved to Lisbon in May"],
];
const FEW = [...new Set(FOUND.map(([, text]) => text))];
const few = await stores.of(FEW);

describe("in a tiny store", () => {
  test.each(FOUND)("%s finds %s", async (query, text) => {
    expect(await (await stores.of([text])).texts(query)).toEqual([text]);
    expect((await few.texts(query)).slice(0, 2)).toContain(text);
  });

  test.each(["how tall do giraffes grow", "who won the 1998 World Cup", "как сварить борщ", '"', "the"])(
    "%s finds nothing",
    async (query) => {
      expect(await few.texts(query)).toEqual([]);
    },
  );

  test("what is beside the point does not fill the results", async () => {
    expect(await few.texts("peanut allergy")).toEqual(["Dana is allergic to peanuts"]);
  });

  test("an empty store gives nothing", async () => {
    expect(await (await stores.of([])).texts("anything at all")).toEqual([]);
  });

  test.each(["thanks, continue", "write a haiku about autumn"])("the prompt %s injects nothing", async (prompt) => {
    expect(await few.texts(prompt, { automatic: true })).toEqual([]);
  });
});

describe("memories that wait for their vectors", async () => {
  const [wanted, rival] = ["The staging database listens on port 6543", "The staging deploy runs every night"];
  const waiting = async (isWaiting) => {
    const store = await stores.of([...FEW, wanted, rival, wanted.toLowerCase()]);
    for (const memory of store.index.all()) if (isWaiting(memory.content)) store.index.put(memory, []);
    return store;
  };
  const [some, all] = [await waiting((text) => text.includes("6543")), await waiting(() => true)];

  test.each([{ fast: true }, {}, { automatic: true }, { ranking: "classic" }])(
    "lead by their words: %j",
    async (how) => {
      for (const store of [some, all]) expect((await store.texts("staging database port?", how))[0]).toContain("6543");
    },
  );

  test("pass the floor without holding every word, come once, and stay out of other queries", async () => {
    const found = await all.texts("which port does the database of the shop use?");
    expect(found.filter((text) => text.includes("6543"))).toHaveLength(1);
    expect(await all.texts("how tall do giraffes grow")).toEqual([]);
    expect(await some.texts("peanut allergy")).toEqual(["Dana is allergic to peanuts"]);
  });

  test("need no embedder while no visible one has a vector", async () => {
    const embedder = { embed: () => Promise.reject(new Error("it is busy")) };
    const { hits } = await some.ranking("port", { visible: ({ content }) => content === wanted }, { embedder });
    expect(hits.map(({ memory, dropped }) => [memory.content, dropped])).toEqual([[wanted, null]]);
  });

  test("are found by meaning once the vectors come", async () => {
    const [query, text] = FOUND[0];
    const store = await waiting(() => true);
    expect(await store.texts(query)).toEqual([]);
    store.index.put(store.index.get(1), await store.embedder.embed([text]));
    expect((await store.texts(query))[0]).toBe(text);
  });
});

test.each([
  ["what linter do we use?", "The project is on Biome"],
  ["which ORM?", "We moved to Drizzle last spring"],
  ["какой у нас линтер?", "Python code is checked by ruff"],
])("%s finds the product: %s", async (query, text) => {
  expect((await (await stores.of([...FEW, text])).texts(query))[0]).toBe(text);
});

test("a clear answer is not padded with notes that are only as short as the question", async () => {
  const answer = "Orders are stored in Postgres 16";
  const store = await stores.of([answer, "My editor is Helix", "We deploy on Fridays", "Staging listens on port 8080"]);
  expect(await store.texts("which database?")).toEqual([answer]);
});

test("an assistant's finding leads the talk around it", async () => {
  const finding = "The uploads hang because the proxy buffers the whole body. Turning buffering off fixed it.";
  const store = await stores.of(
    [
      ["user", "uploads hang for big files, can you look?"],
      ["assistant", "Let me look at why the uploads hang:"],
      ["assistant", finding],
      ["user", "great, commit"],
    ].map(([speaker, content]) => ({ speaker, content, kind: "episode", thread: "a" })),
  );
  expect((await store.texts("why did my uploads hang?"))[0]).toBe(finding);
});

test("a fact at the end of 200 kB is found and excerpted, and the long text wins no other query", async () => {
  const filler =
    "The committee met and reviewed the quota for the quarter. Nothing was decided about the leak. ".repeat(2100);
  const store = await stores.of([...FEW, `${filler}The spare key is under the red flowerpot.`]);
  const { kept } = pack(await store.hits("where is the spare key"), 200);
  expect(kept[0].excerpt).toContain("red flowerpot");
  expect((await store.texts("which version fixed the leak"))[0]).toBe("The leak was fixed in v1.2.3");
});

describe("an old, faded answer among 200 fresh notes on its topic", async () => {
  const old = {
    content: "the backup key is in the blue safe",
    state: "faded",
    created_at: NOW - 240 * DAY,
    last_accessed_at: NOW - 240 * DAY,
  };
  const shapes = [
    "The backup of host N finished overnight",
    "Backup N is encrypted with the backup key",
    "We rotated the key of backup job N",
    "Backup N is stored in the cold bucket",
  ];
  const fresh = Array.from({ length: 200 }, (_, at) => shapes[at % 4].replace("N", at));
  const store = await stores.of([old, ...fresh]);

  test.each([true, false])("ranks first (fast: %p)", async (fast) => {
    expect((await store.texts("where is the backup key?", { fast }))[0]).toBe(old.content);
  });

  test("stays out when it is not the best, and out of every prompt", async () => {
    expect(await store.texts("which backup job's key was rotated?", { k: 200 })).not.toContain(old.content);
    expect(await store.texts("where is the backup key?", { automatic: true })).not.toContain(old.content);
  });

  test("is buried by the classic ranking", async () => {
    const texts = await store.texts("where is the backup key?", { ranking: "classic" });
    expect(texts).toHaveLength(5);
    expect(texts).not.toContain(old.content);
  });
});

test("strength settles a tie, but a thousand recalls win no other query", async () => {
  const store = await stores.of([
    { content: "Staging uses Postgres 16", recall_count: 1000 },
    "Staging listens on port 8080",
    { content: "Staging uses Postgres 15", importance: 0.1 },
  ]);
  expect((await store.texts("staging port"))[0]).toBe("Staging listens on port 8080");
  expect((await store.texts("which Postgres does staging use", { fast: true }))[0]).toBe("Staging uses Postgres 16");
});

describe("the graph", async () => {
  const [bridge, answer] = [
    "Invoices are rendered by the Heron service.",
    "Heron is looked after by Priya, who sits in Lisbon.",
  ];
  const query = "who should I ask about broken invoices?";
  const store = await stores.of([...FEW, bridge, answer]);

  test("brings in a two-hop answer that nothing else finds", async () => {
    const hits = await store.hits(query);
    expect(hits.slice(0, 2).map(({ memory, via_graph }) => [memory.content, via_graph])).toEqual([
      [bridge, false],
      [answer, true],
    ]);
    expect(await store.texts(query, { weights: weightsWithout("graph") })).not.toContain(answer);
  });

  test("leaks nothing that is not visible, which changes no score either", async () => {
    const masked = await store.ranking(query, { visible: ({ content }) => content !== answer });
    expect(masked).toEqual(await (await stores.of([...FEW, bridge])).ranking(query));
  });

  test("is done without when it fails, and the reply says so", async () => {
    const graph = { neighbours: () => Promise.reject(new Error("it is away")) };
    const { hits, degraded } = await store.ranking(query, {}, { graph });
    expect([hits[0].memory.content, degraded]).toEqual([bridge, ["Recalled without the graph: it is away"]]);
  });

  test("may lose a memory to a purge while it is being walked", async () => {
    const doomed = await stores.of([bridge, answer]);
    const graph = {
      neighbours: async () => {
        doomed.index.remove(1);
        return new Map();
      },
    };
    const { hits, degraded } = await doomed.ranking(query, {}, { graph });
    expect([hits.map(({ memory }) => memory.content), degraded]).toEqual([[answer], []]);
  });
});

describe("captured chat", async () => {
  const said = (thread, days, speaker, content) => ({
    content,
    kind: "episode",
    thread,
    speaker,
    created_at: NOW - days * DAY,
  });
  const note = "Staging listens on 9090";
  const store = await stores.of([
    note,
    ...Array.from({ length: 40 }, (_, at) =>
      said(`old${at % 4}`, 90, "user", `I think the staging port is 8080, try ${at}`),
    ),
    said("a", 14, "Dana", "Which city did you pick for the offsite?"),
    said("a", 14, "Omar", "Porto, in the end."),
    said("b", 14, "Dana", "I went hiking in the hills"),
    said("c", 60, "Dana", "I went hiking by the coast"),
    said("d", 1, "Omar", "I went hiking in the woods"),
  ]);

  test("does not outrank the note on the same matter", async () => {
    expect((await store.texts("what is the staging port?"))[0]).toBe(note);
  });

  test("finds a reply by the question before it", async () => {
    expect(await store.texts("city for the offsite", { k: 2 })).toContain("Porto, in the end.");
  });

  test.each([
    ["where did Omar go hiking?", "woods"],
    ["where did Dana go hiking two weeks ago?", "hills"],
    ["где Dana ходила в поход в апреле?", "coast"],
    ["what happened yesterday?", "woods"],
    ["что было вчера?", "woods"],
  ])("%s", async (query, word) => {
    expect((await store.texts(query))[0]).toContain(word);
  });
});

test("a message with the identifier that is asked for leads like notes on other identifiers", async () => {
  const notes = Array.from({ length: 8 }, (_, at) => `Incident INC-${4100 + at} was traced to billing`);
  const message = { content: "Incident INC-4250 was traced to billing", kind: "episode" };
  const store = await stores.of([...notes, message]);
  expect((await store.texts("what was incident INC-4250 traced to?"))[0]).toBe(message.content);
  expect((await store.texts("what was incident INC-4103 traced to?"))[0]).toBe(notes[3]);
});

test("a note on the current file leads its twin", async () => {
  const store = await stores.of([
    { content: "Retries are capped at 3", context_paths: ["src/billing"] },
    { content: "Retries are capped at 5", context_paths: ["src/bill"] },
  ]);
  expect((await store.texts("retry cap", { currentPath: "src/billing/charge.ts" }))[0]).toEndWith("3");
  expect((await store.texts("retry cap", { currentPath: "src/bill/charge.ts" }))[0]).toEndWith("5");
});

test("a rule outranks a recap that matches a little better", async () => {
  const store = await stores.of([
    { content: "Squash commits before merging", kind: "rule" },
    { content: "Talked about squashing commits before merging a branch", kind: "recap" },
  ]);
  const leader = async (weights) => (await store.hits("squash before merging a branch?", { weights }))[0].memory.kind;
  expect([await leader(), await leader(weightsWithout("kind"))]).toEqual(["rule", "recap"]);
});

test("a copy is dropped, but not a text that differs in a number or a negation", async () => {
  const store = await stores.of([
    "Ticket 12 is closed",
    "ticket 12 is closed.",
    "Ticket 13 is closed",
    "Ticket 12 is not closed",
  ]);
  const { hits } = await store.ranking("is the ticket closed");
  expect(hits.filter(({ dropped }) => dropped).map(({ memory, dropped }) => [memory.id <= 2, dropped])).toEqual([
    [true, "copy"],
  ]);
});

test("scores fall, stay under 1, and are the sum of their shares", async () => {
  const { hits } = await few.ranking("when do we deploy the release");
  expect(hits.map(({ score }) => score)).toEqual(hits.map(({ score }) => score).sort((a, b) => b - a));
  for (const { score, signals } of hits) {
    expect(score).toBeLessThan(1);
    expect(Object.values(signals).reduce((sum, share) => sum + share, 0)).toBeCloseTo(score, 9);
  }
});

test("the reranker reads a bounded number of English contenders, and none when fast or when the leader is clear", async () => {
  const store = await stores.of([
    ...FEW,
    "Сборка номер семь упала",
    ...Array.from(
      { length: 40 },
      (_, at) => `Build ${at} failed${", and was started again by the scheduler".repeat(4)}`,
    ),
    ...[1, 2].map((at) => ({ content: `Backup ${at} is encrypted`, kind: "episode", speaker: "assistant" })),
  ]);
  const judged = async (query, request) => {
    const seen = [];
    const reranker = {
      score: (asked, passages) => {
        seen.push(...passages);
        return store.reranker.score(asked, passages);
      },
    };
    await store.ranking(query, request, { reranker });
    return seen;
  };
  const builds = ({ content }) => content.startsWith("Build");
  expect((await judged("failed builds", { visible: builds })).length).toBeWithin(20, 30);
  expect(await judged("failed builds")).not.toContain("Сборка номер семь упала");
  expect(await judged("failed builds", { fast: true })).toEqual([]);
  expect(await judged("упавшие сборки")).toEqual([]);
  expect(await judged("what does ERR_4021 mean")).toEqual([]);
  expect(await judged("are backups encrypted?")).toEqual([]);
});
