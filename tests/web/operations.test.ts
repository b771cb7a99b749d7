import { afterAll, expect, test } from "bun:test";
import fc from "fast-check";
import { openService } from "../support/engine.ts";

const { newPerson, dispose } = await openService();
afterAll(dispose);

const onDay = (day) => new Date(Date.UTC(2026, 0, day + 1)).toISOString();

test("any page of a listing is that part of the whole, in any order", async () => {
  const { take, list } = newPerson();
  const days = fc.sample(fc.nat(20), { seed: 1, numRuns: 80 });
  await take(
    days.map((day, n) => ({ content: `Line ${n}`, kind: "episode", created_at: onDay(day), recall_count: n % 3 })),
  );
  const all = await list();
  expect(all).toEqual(all.toSorted((a, b) => b.created_at.localeCompare(a.created_at) || b.id - a.id));

  const ids = async (asked) => (await list(asked)).map(({ id }) => id);
  await fc.assert(
    fc.asyncProperty(fc.nat(85), fc.nat(12), fc.constantFrom("newest", "recalls"), async (offset, limit, order) => {
      expect(await ids({ order, offset, limit })).toEqual((await ids({ order })).slice(offset, offset + limit));
    }),
    { seed: 1 },
  );
});

test("the counts are those of the listings, after any changes", async () => {
  const { take, call, list } = newPerson();
  const record = (n) => ({
    content: `Line ${n}`,
    kind: n % 2 ? "episode" : "recap",
    project: `p${n % 3}`,
    created_at: onDay(n),
  });
  await take(Array.from({ length: 24 }, (_, n) => record(n)));
  const changes = fc.tuple(fc.constantFrom("pin", "mute", "forget", "restore", "purge"), fc.nat());
  const filters = [{}, { project: "p1" }, { kind: "episode", since: onDay(9) }, { match: "line 1" }];
  for (const [step, [change, pick]] of fc.sample(changes, { seed: 1, numRuns: 40 }).entries()) {
    const all = await list({ state: "all" });
    const { id } = all[pick % all.length];
    if (change === "forget" || change === "purge") await call("forget", { ids: [id], purge: change === "purge" });
    else await call(change, { id });

    const filter = filters[step % filters.length];
    const total = async (shelf) => (await list({ state: "all", ...filter, ...shelf })).length;
    expect((await call("overview", filter)).memories).toMatchObject({
      active: await total({ state: "active" }),
      forgotten: await total({ state: "forgotten" }),
      pinned: await total({ pinned: true }),
      muted: await total({ muted: true }),
    });
    expect((await call("project.list")).projects[0].memories).toBe((await list({ project: "p0" })).length);
  }
});

test("a recall among the forgotten finds them by meaning, and does not bring them back", async () => {
  const { take, call, list } = newPerson();
  await take([{ content: "The cart is kept in Redis for 30 days", state: "forgotten" }]);
  const before = await list({ state: "forgotten" });
  const query = "how long is the shopping cart kept?";
  expect((await call("recall", { query })).memories).toEqual([]);
  expect((await call("recall", { query, state: "forgotten" })).memories).toHaveLength(1);
  expect(await list({ state: "all" })).toMatchObject([{ state: "forgotten", recall_count: before[0].recall_count }]);
});

test("an agent's overview and lessons leave out what it may not see", async () => {
  const { take, call } = newPerson();
  await take([
    { content: "Clear the cache before a build", kind: "lesson", visibility: "private" },
    { content: "Sign every tag", kind: "rule", visibility: "private" },
  ]);
  const asAgent = { channel: "mcp" };
  expect(await call("overview")).toMatchObject({ memories: { active: 2 }, lessons: 1, rules_to_review: 1 });
  expect(await call("overview", {}, asAgent)).toMatchObject({
    memories: { active: 0 },
    lessons: 0,
    rules_to_review: 0,
  });
  expect((await call("lesson.list", {}, asAgent)).lessons).toEqual([]);
});
