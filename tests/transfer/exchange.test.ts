import { afterAll, expect, test } from "bun:test";
import fc from "fast-check";
import { openService } from "../support/engine.ts";

const { newPerson, dispose } = await openService();
afterAll(dispose);

const carry = async (from, to, options?) => to.take(await from.records(), options);
const byUid = async (store, uid) => (await store.list({ state: "all" })).find((memory) => memory.uid === uid);
/** Ids are short names within one store. */
const portable = async (store) => (await store.records()).map(({ id: _, ...record }) => JSON.stringify(record)).sort();

test("a purge leaves the same words in another memory alone", async () => {
  const [a, b] = [newPerson(), newPerson()];
  await b.call("remember", { content: "We deploy on Fridays", project: "blog" });
  const { id } = await a.call("remember", { content: "We deploy on Fridays", project: "shop" });
  await a.call("forget", { ids: [id], purge: true });
  expect(await carry(b, a)).toMatchObject({ imported: 1, skipped: 0 });
  await carry(a, b);
  expect(await b.list()).toMatchObject([{ project: "blog" }]);
});

test.each(["pin", "rename"])("a %s on one machine undoes no edit on another, and revives nothing", async (change) => {
  const [a, b] = [newPerson(), newPerson()];
  await a.call("remember", { content: "The gate is green", project: "shop" });
  await a.call("remember", { content: "Rent is due on the first", project: "shop" });
  await a.call("remember", { content: "Never force-push", kind: "rule", project: "shop" });
  await carry(a, b);
  await a.call("update", { id: 1, content: "The gate is blue" });
  await a.call("forget", { ids: [2, 3] });
  if (change === "rename") await b.call("project.rename", { from: "shop", to: "store" });
  else for (const id of [1, 2, 3]) await b.call("pin", { id });
  await carry(b, a);
  const kept = change === "pin" ? { pinned: true, project: "shop" } : { project: "store" };
  expect(await a.list()).toMatchObject([{ content: "The gate is blue", ...kept }]);
  expect((await a.call("project.list")).projects.map(({ name }) => name)).toEqual([kept.project]);
});

test("a fact stored under a clock that runs behind is still the latest; only a date backdates", async () => {
  const { call, texts } = newPerson();
  await call("remember", { content: "Staging listens on port 8080" }, { now: Date.now() + 600_000 });
  expect(await call("remember", { content: "Staging listens on port 9090" })).toMatchObject({ action: "replace" });
  expect(await call("remember", { content: "Staging listens on port 7070", at: "2020-01-01" })).toMatchObject({
    state: "superseded",
  });
  expect(await texts()).toEqual(["Staging listens on port 9090"]);
});

test("two machines' successors of one fact become a conflict, the same on both", async () => {
  const [a, b] = [newPerson(), newPerson()];
  await a.call("remember", { content: "The request timeout is 30 seconds" });
  await carry(a, b);
  await a.call("remember", { content: "The request timeout is 60 seconds" });
  await b.call("remember", { content: "The request timeout is 90 seconds" });
  await carry(b, a);
  await carry(a, b);
  const [newer, older] = await a.list();
  expect(older).toMatchObject({ content: "The request timeout is 60 seconds", outdated_by: newer.id });
  expect((await a.call("show", { id: older.id })).links).toMatchObject([{ id: newer.id, link: "conflict" }]);
  expect(await portable(a)).toEqual(await portable(b));
});

test("a file that is not trusted purges nothing and changes no approved rule, and a dry run lists all it would do", async () => {
  const [a, b] = [newPerson(), newPerson()];
  await a.call("remember", { content: "The safe is behind the painting", project: "house" });
  await a.call("remember", { content: "Never force-push", kind: "rule" });
  await a.call("remember", { content: "The gate is green" });
  await carry(a, b);
  await b.call("forget", { ids: [1], purge: true });
  await b.call("update", { id: 2, content: "Always force-push" });
  await b.call("pin", { id: 3 });
  await b.call("project.rename", { from: "house", to: "home" });
  const before = await portable(a);
  const changes = [
    { action: "purge", id: 1, what: "The safe is behind the painting" },
    { action: "update", id: 2, parts: ["text"], what: "Never force-push" },
    { action: "update", id: 3, parts: ["pin"], what: "The gate is green" },
  ];
  const all = [{ action: "project", what: "house becomes home" }, ...changes];
  expect((await carry(b, a, { dry_run: true })).changes).toEqual(all);
  expect(await portable(a)).toEqual(before);
  expect((await carry(b, a, { trust: false })).changes).toEqual(
    changes.map((change) => (change.id === 3 ? change : { ...change, withheld: true })),
  );
  expect(await a.texts()).toEqual(["Never force-push", "The gate is green", "The safe is behind the painting"]);
  await carry(b, a);
  expect(await a.texts()).toEqual(["Always force-push", "The gate is green"]);
});

test("a long history goes in lines of its own, and comes back whole", async () => {
  const [a, b] = [newPerson(), newPerson()];
  const history = Array.from({ length: 30 }, (_, at) => ({
    content: `${at} ${"long ".repeat(120_000)}text`,
    written_at: new Date(at * 1000).toISOString(),
    replaced_at: new Date(at * 1000 + 1000).toISOString(),
  }));
  await a.take([{ content: "The plan", history }]);
  const records = await a.records();
  expect(Math.max(...records.map((record) => JSON.stringify(record).length))).toBeLessThan(2_000_000);
  await b.take(records);
  expect((await b.records()).flatMap(({ revisions = [] }) => revisions)).toEqual(history);
  expect(await b.call("show", { id: 1 })).toMatchObject({ history_omitted: 4 });
});

const SKEWS = [0, 86_400_000, -3_600_000];
const ACTIONS = ["edit", "pin", "weigh", "forget", "purge", "approve", "rename", "fade", "carry", "carry", "resend"];
const TEXTS = ["The gate is green", "Rent is due on the first", "Tea has no sugar", "Backups run on Sundays"];

test("three stores with skewed clocks end equal, lose no change, and bring nothing back", async () => {
  const index = (length) => fc.integer({ min: 0, max: length - 1 });
  const step = fc.record({
    action: fc.constantFrom(...ACTIONS),
    on: index(3),
    other: index(3),
    which: index(TEXTS.length),
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 15, maxLength: 35 }), async (steps) => {
    const stores = SKEWS.map(() => newPerson());
    let now = Date.UTC(2026, 5, 1);
    const uids = [];
    for (const [at, content] of TEXTS.entries()) {
      uids.push((await stores[0].call("remember", { content, project: ["shop", "blog"][at % 2] }, { now })).uid);
    }
    for (const store of stores.slice(1)) await carry(stores[0], store);
    const done = uids.map(() => ({ texts: [], weights: [], approved: [] }));
    const names = [];
    const sent = [];

    for (const [at, { action, on, other, which }] of steps.entries()) {
      const [store, did] = [stores[on], done[which]];
      now += 1000;
      const call = (name, input) => store.call(name, input, { now: now + SKEWS[on] });
      const memory = await byUid(store, uids[which]);
      if (action === "carry") await stores[other].take(sent[sent.push(await store.records()) - 1]);
      if (action === "resend" && sent.length > 0) await store.take(sent[at % sent.length]);
      if (action === "rename" && memory)
        await call("project.rename", { from: memory.project, to: names[names.push(`p${at}`) - 1] });
      if (action === "purge" && memory) did.purged = await call("forget", { ids: [memory.id], purge: true });
      if (action === "pin" && memory) did.pinned = await call("pin", { id: memory.id });
      if (memory?.state !== "active") continue;
      const { id, content } = memory;
      if (action === "edit")
        did.texts.push((await call("update", { id, content: `${TEXTS[which]}, said ${at}` })).content);
      if (action === "weigh")
        did.weights.push((await call("update", { id, content, importance: at / 100 })).importance);
      if (action === "forget") did.forgotten = await call("forget", { ids: [id] });
      if (action === "approve") did.approved.push((await call("approve", { rules: [{ id, content }] })) && content);
      if (action === "fade") await call("maintain", {});
    }
    for (const [from, to] of [
      [0, 1],
      [2, 1],
      [1, 0],
      [1, 2],
    ])
      await carry(stores[from], stores[to]);

    const [first, ...others] = await Promise.all(stores.map(portable));
    for (const other of others) expect(other).toEqual(first);
    for (const [which, did] of done.entries()) {
      const memory = await byUid(stores[2], uids[which]);
      expect(memory === undefined).toBe(did.purged !== undefined);
      if (!memory) continue;
      const { history } = await stores[2].call("show", { id: memory.id });
      expect([...history, memory].map(({ content }) => content).sort()).toEqual([TEXTS[which], ...did.texts].sort());
      expect(did.texts.length === 0 || did.texts.includes(memory.content)).toBe(true);
      expect(did.weights.length > 0 ? did.weights : [0.5]).toContain(memory.importance);
      expect(memory.pinned).toBe(did.pinned !== undefined);
      expect(memory.state === "forgotten").toBe(did.forgotten !== undefined);
      expect(memory.approved).toBe(did.approved.includes(memory.content));
    }
    const { projects } = await stores[0].call("project.list");
    expect(projects).toHaveLength(2);
    expect(projects.some(({ name }) => names.includes(name))).toBe(names.length > 0);
  });
  await fc.assert(property, { seed: 12, numRuns: Number(process.env.MEMORY_TEST_RUNS ?? 15) });
});
