import { afterAll, beforeAll, expect, test } from "bun:test";
import { openService } from "../support/engine.ts";

let opened: Awaited<ReturnType<typeof openService>>;
beforeAll(async () => {
  opened = await openService();
});
afterAll(() => opened.dispose());

const [OLD, NEW] = ["Dana owns the billing service.", "Lee took over billing from Dana, who has left."];

async function inConflict(options = {}) {
  const person = opened.newPerson();
  const older = await person.call("remember", { content: OLD, at: "2026-03-01", ...options });
  const newer = await person.call("remember", { content: NEW, at: "2026-03-08" });
  const conflicts = async (caller = {}) => (await person.call("conflict.list", {}, caller)).conflicts;
  return { ...person, older: older.id, newer: newer.id, conflicts };
}

test("an outdated memory is listed beside its update, with the update's date", async () => {
  const { conflicts, older, newer } = await inConflict();
  expect(await conflicts()).toMatchObject([
    { older: { id: older, outdated_by: newer, outdated_since: "2026-03-08T00:00:00.000Z" }, newer: { id: newer } },
  ]);
});

test.each([
  ["newer", [NEW]],
  ["older", [OLD]],
  ["both", [OLD, NEW]],
])("settling for %s leaves %j, unmarked and with the pin", async (keep, left) => {
  const { call, conflicts, list, texts, older } = await inConflict({ pinned: true });
  await call("conflict.settle", { id: older, keep });
  expect(await texts()).toEqual(left);
  expect(await conflicts()).toEqual([]);
  expect(await list({ pinned: true })).toMatchObject([{ outdated_by: null }]);
  expect((await call("show", { id: older })).links.filter(({ link }) => link === "conflict")).toEqual([]);
  await expect(call("conflict.settle", { id: older, keep })).rejects.toThrow("is in no conflict");
});

test("a mark lapses while its update is forgotten, and passes to what replaces the update", async () => {
  const { call, conflicts, older, newer } = await inConflict();
  await call("forget", { ids: [newer] });
  expect((await call("show", { id: older })).outdated_by).toBeNull();
  await call("restore", { id: newer });
  expect(await conflicts()).toHaveLength(1);
  const latest = await call("remember", { content: "Ask Kim.", supersedes: newer });
  expect((await call("show", { id: older })).outdated_by).toBe(latest.id);
});

test("the update comes first, within any count and budget, and not before it was said", async () => {
  const { call, older, newer } = await inConflict();
  const ids = async (asked) =>
    (await call("recall", { query: OLD, peek: true, ...asked })).memories.map((hit) => [hit.id, hit.outdated_by]);
  expect(await ids({})).toEqual([
    [newer, null],
    [older, newer],
  ]);
  expect(await ids({ k: 1 })).toEqual([[newer, null]]);
  expect(await ids({ budget: 17 })).toEqual([]);
  expect(await ids({ as_of: "2026-03-05" })).toEqual([[older, null]]);
});

test("an agent is not told of an update that it may not see", async () => {
  const { call } = opened.newPerson();
  const { id } = await call("remember", { content: OLD });
  const update = await call("remember", { content: NEW, visibility: "private" });
  expect((await call("show", { id })).outdated_by).toBe(update.id);
  const { memories } = await call("recall", { query: OLD }, { channel: "mcp", attended: false });
  expect(memories).toMatchObject([{ id, outdated_by: null }]);
});
