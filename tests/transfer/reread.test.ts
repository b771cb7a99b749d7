import { afterAll, expect, test } from "bun:test";
import { renameSync, utimesSync } from "node:fs";
import { dirname, join } from "node:path";
import { Home } from "../support/home.ts";

const shared = new Home();
afterAll(() => shared.dispose());

const touch = (path) => utimesSync(path, new Date(Date.now() + 60_000), new Date(Date.now() + 60_000));
const rename = (path) => renameSync(path, join(dirname(path), "renamed.md"));

async function imported(name, text) {
  const home = shared.newUser();
  const path = home.write(join(home.env.MEMORY_USER, name), text);
  const source = name === "CLAUDE.md" ? path : dirname(path);
  await home.json(["import", source]);
  const textsAfterImport = async () => {
    await home.json(["import", source]);
    return (await home.json(["list"])).memories.map(({ content }) => content).sort();
  };
  return { home, path, textsAfterImport, rewrite: (next) => home.write(join(home.env.MEMORY_USER, name), next) };
}

test("a forgotten note stays out when its file is touched or renamed", async () => {
  const { home, path, textsAfterImport } = await imported("gate.md", "The gate is green.");
  await home.json(["forget", "1"]);
  touch(path);
  expect(await textsAfterImport()).toEqual([]);
  rename(path);
  expect(await textsAfterImport()).toEqual([]);
});

test("an edit and a pin outlast a touched or renamed file, and a real change to the file comes in", async () => {
  const { home, path, textsAfterImport, rewrite } = await imported("gate.md", "# Gate\nIt is green.");
  await home.json(["update", "1", "The gate is blue"]);
  await home.json(["pin", "1"]);
  touch(path);
  expect(await textsAfterImport()).toEqual(["The gate is blue"]);
  rename(path);
  expect(await textsAfterImport()).toEqual(["The gate is blue"]);
  touch(rewrite("# Gate\nIt is red."));
  await textsAfterImport();
  expect(await home.json(["show", "1"])).toMatchObject({ content: "# Gate\nIt is red.", pinned: true });
});

test("a purged note stays out under another name, and comes in, once, when it is corrected", async () => {
  const { home, path, textsAfterImport, rewrite } = await imported("offer.md", "We made Ana an offer of 91,000.");
  await home.json(["forget", "1", "--purge", "--yes"]);
  expect(await textsAfterImport()).toEqual([]);
  rename(path);
  expect(await textsAfterImport()).toEqual([]);
  rewrite("We made Ana an offer.");
  expect(await textsAfterImport()).toEqual(["We made Ana an offer."]);
  expect(await textsAfterImport()).toHaveLength(1);
});

test("a rule that was edited is not brought back by its file", async () => {
  const { home, textsAfterImport } = await imported(
    "CLAUDE.md",
    "- Always use npm for installs\n- Run the tests first",
  );
  await home.json(["update", "1", "Always use pnpm for installs"]);
  expect(await textsAfterImport()).toEqual(["Always use pnpm for installs", "Run the tests first"]);
});
