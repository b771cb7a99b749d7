import { afterAll, expect, test } from "bun:test";
import fc from "fast-check";
import { zonedTime } from "../../core/dates.ts";
import { newProject, PATIENT } from "../clients/window.ts";
import { Home } from "../support/home.ts";
import { openWindow } from "../support/mcp.ts";

const shared = new Home({ ...PATIENT, TZ: "America/Los_Angeles", MEMORY_NOW: "2026-05-09T02:00:00Z" });
afterAll(() => shared.dispose());

test("what people and models read is dated in the person's zone, and JSON in UTC", async () => {
  const { home, cwd, json, open } = newProject(shared);
  const printed = async (...args) => (await home.run(args, { cwd })).stdout;
  const { created_at } = await json(["remember", "We froze the release", "--pin", "--at", "2026-05-08T18:30"]);
  await json(["update", "1", "We froze the spring release"]);
  await json(["agent", "add", "coder"]);
  expect(created_at).toBe("2026-05-09T01:30:00.000Z");

  const texts = [
    (await open().hook("session-start")).context,
    await printed("recall", "release"),
    await printed("list"),
    await printed("show", "1"),
    await printed("agent", "list"),
    await printed("why", "release", "--expect", "froze", "--as-of", "2026-05-01"),
    (await printed("status")).match(/last injection.*/)[0],
    (await printed("export", "-", "--format", "markdown")).match(/^## .*/m)[0],
  ];
  for (const text of texts) {
    expect(text).toContain("2026-05-08");
    expect(text).not.toContain("2026-05-09");
  }
  await using window = await openWindow(home, { cwd });
  const dated = { created_at, date: "2026-05-08" };
  expect((await window.call("recall_memory", { query: "release" })).memories).toMatchObject([dated]);
  expect(await window.call("get_memory", { id: 1 })).toMatchObject({ ...dated, history: [{ date: "2026-05-08" }] });
});

test("a time that is shown in any zone is still the same instant", () => {
  expect(zonedTime("2026-05-08T20:00:00Z", "Asia/Kathmandu")).toBe("2026-05-09T01:45:00+05:45");
  const zones = fc.constantFrom("UTC", "America/St_Johns", "Pacific/Kiritimati", "Europe/London", "Nowhere/Known");
  const property = fc.property(fc.nat(2 ** 31 - 1), zones, (seconds, zone) => {
    expect(Date.parse(zonedTime(seconds * 1000, zone))).toBe(seconds * 1000);
  });
  fc.assert(property, { seed: 1 });
});
