import { afterAll, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { newProject } from "../clients/window.ts";
import { Home, until } from "../support/home.ts";
import { filesHolding, filesUnder, killDaemon } from "../support/system.ts";

const home = new Home();
afterAll(() => home.dispose());

const newest = (ending) =>
  filesUnder(join(home.path, "snapshots"))
    .filter((path) => path.endsWith(ending))
    .sort()
    .at(-1);
const loseDatabase = () => rmSync(join(home.path, "db"), { recursive: true });

test("a restore keeps a revocation, an opt-out, a rename, and the twin of a purged memory", async () => {
  const project = newProject(home);
  const window = project.open();
  window.write("user", "This is off the record");
  await window.hook("stop", {}, { MEMORY_CAPTURE: "off" });
  await home.json(["remember", "We deploy on Fridays", "--project", "blog"]);
  const { id } = await home.json(["remember", "We deploy on Fridays", "--project", "shop"]);
  await home.json(["forget", `${id}`, "--purge", "--yes"]);
  await home.json(["project", "rename", "blog", "journal"]);
  const { api_key } = await home.json(["agent", "add", "coder"]);
  await home.run(["stop"]);
  await home.json(["agent", "revoke", "coder"]);
  await killDaemon(home);
  loseDatabase();

  expect((await home.run(["list", "--api-key", api_key])).stderr).toContain("revoked");
  expect((await home.json(["list"])).memories).toMatchObject([{ project: "journal" }]);
  await project.open().hook("session-start");
  await project.json(["import", project.transcripts, "--format", "claude-code"]);
  expect(await project.texts()).toEqual([]);
});

test("doctor finds an altered line, a restore names its memory, and the damaged files are kept", async () => {
  await home.run(["stop"]);
  const ids = [];
  for (const text of ["The gate is green", "Rent is due on the first", "Tea has no sugar"])
    ids.push((await home.json(["remember", text])).id);
  await home.run(["stop"]);
  const path = newest(".increments.jsonl");
  writeFileSync(path, readFileSync(path, "utf8").replaceAll("Rent is due", "Rent is new"));
  expect((await home.run(["doctor"])).stdout).toMatch(new RegExp(`FAIL +snapshots.*memory #${ids[1]}`));
  await home.run(["stop"]);
  loseDatabase();
  const { stdout, stderr } = await home.run(["list"]);
  expect(stderr).toMatch(new RegExp(`has lost a change to memory #${ids[1]}.*kept in .*snapshots.damaged`));
  expect(stdout).toMatch(/Tea.*gate/s);
  expect(stdout).not.toContain("Rent");
});

test("doctor finds a cut-off base, and maintain writes a sound one", async () => {
  await home.run(["stop"]);
  truncateSync(newest(".gz"), 300);
  expect((await home.run(["doctor"])).stdout).toMatch(/FAIL +snapshots.*unreadable.*memory maintain/s);
  await home.json(["maintain"]);
  expect((await home.run(["doctor"])).stdout).toMatch(/ok +snapshots/);
});

test("a store that cannot be restored is never empty in silence", async () => {
  await home.run(["stop"]);
  for (const path of filesUnder(join(home.path, "snapshots"))) writeFileSync(path, "rubbish");
  loseDatabase();
  expect((await home.run(["list"])).stderr).toContain("No snapshot was sound");
  await home.run(["stop"]);
  rmSync(join(home.path, "snapshots"), { recursive: true, force: true });
  loseDatabase();
  expect((await home.run(["list"])).stderr).toContain("starts empty");
  for (const name of readdirSync(home.path))
    if (name.includes("damaged")) rmSync(join(home.path, name), { recursive: true });
});

test("a purge takes what still waits in the inbox", async () => {
  const project = newProject(home);
  await project.open().hook("prompt", { prompt: "I am interviewing at Northwind" });
  expect(readdirSync(join(home.path, "inbox"))).toHaveLength(1);
  expect(await project.json(["forget", "--match", "Northwind", "--all-projects", "--purge", "--yes"])).toMatchObject({
    // The prompt, and the digest that quotes it.
    forgotten: 2,
    erasing: false,
  });
  expect(filesHolding(home.path, "Northwind")).toEqual([]);
});

test("in a large store a purge replies before the disk is cleared, and neither writes nor a kill meanwhile lose anything", async () => {
  const { id } = await home.json(["remember", "The zanzibarquokka code is under the mat"]);
  const [seed] = (await home.run(["export", "-", "--match", "zanzibar"])).stdout
    .split("\n")
    .slice(1, 2)
    .map((line) => JSON.parse(line));
  await home.import(
    Array.from({ length: 2100 }, (_, at) => ({ content: `ok ${at}`, kind: "episode", vectors: seed.vectors })),
  );
  expect(await home.json(["forget", `${id}`, "--purge", "--yes"])).toMatchObject({
    erasing: true,
    not_cleared: expect.arrayContaining([expect.stringContaining("being rewritten")]),
  });
  expect((await home.recall("zanzibarquokka")).join()).not.toContain("zanzibarquokka");
  await until(() => existsSync(join(home.path, "db.next")));
  await killDaemon(home);
  let edits = 0;
  while ((await home.json(["status"])).erasing)
    await home.json(["update", `${id + 1 + (edits % 3)}`, `edit ${++edits}`]);
  const before = (await home.run(["export", "-"])).stdout.split("\n").slice(1, -2);
  await home.run(["stop"]);
  expect(filesHolding(home.path, "zanzibarquokka")).toEqual([]);
  expect((await home.run(["export", "-"])).stdout.split("\n").slice(1, -2)).toEqual(before);
  expect(edits).toBeGreaterThan(0);
  expect(before.join().match(/"edit \d+"/g)).toHaveLength(edits);
});
