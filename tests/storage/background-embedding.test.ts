import { expect, test } from "bun:test";
import { Home, until } from "../support/home.ts";
import { killDaemon } from "../support/system.ts";

test("a background import is found by words at once, is embedded pinned first, and goes on after a kill", async () => {
  await using home = new Home();
  const chat = Array.from({ length: 900 }, (_, day) => ({
    content: `On day ${day} the tide was high`,
    kind: "episode",
  }));
  await home.import(
    [{ content: "We deploy on Fridays", pinned: true }, { content: "Deploys happen on Fridays only" }, ...chat],
    ["--background"],
  );
  expect(await home.json(["recall", "deploy Fridays"])).toMatchObject({
    memories: expect.arrayContaining([expect.objectContaining({ id: 1 })]),
    partial: [expect.stringContaining("words alone")],
  });
  const left = async () => (await home.json(["status"])).unembedded;
  await until(async () => (await left()) < 902);
  await killDaemon(home);
  expect(await left()).toBeGreaterThan(0);
  expect(await home.recall("release day", ["--kind", "note"])).toContain("We deploy on Fridays");
  await until(async () => (await left()) === 0);
  expect((await home.json(["recall", "release day"])).partial).toBeUndefined();
  expect((await home.json(["show", "2"])).links).toMatchObject([{ id: 1 }]);
});
