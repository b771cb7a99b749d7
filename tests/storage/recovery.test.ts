import { afterAll, beforeAll, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Home, until } from "../support/home.ts";
import { daemonsOf, filesHolding, filesUnder, killDaemon, withDatabase } from "../support/system.ts";

const home = new Home();
afterAll(() => home.dispose());

const everything = async () => (await home.run(["export", "-", "--all-users"])).stdout.trim().split("\n").slice(1, -1);
const setAside = () => readdirSync(home.path).filter((name) => name.startsWith("db.damaged-"));

beforeAll(async () => {
  await home.json(["remember", "The billing database runs on PostgreSQL", "--project", "shop"]);
  await home.json(["remember", "staging listens on 8080", "--user", "other"]);
  await home.onTerminal(["remember", "--kind", "rule", "Never force-push to main"]);
  await home.run(["stop"]);
  // These are increments to the base that the stop wrote.
  await home.json(["remember", "staging now listens on 9090", "--user", "other"]);
  await home.json(["remember", "The billing database is backed up nightly", "--project", "shop"]);
  await home.json(["update", "1", "The billing database runs on PostgreSQL 16"]);
  await home.recall("billing database");
  await home.json(["forget", "3"]);
});

test.each([
  ["another PostgreSQL version's", (db) => writeFileSync(join(db, "PG_VERSION"), "12\n")],
  ["an overwritten", (db) => writeFileSync(join(db, "global/pg_control"), Buffer.alloc(8192, 7))],
  ["a gutted", (db) => rmSync(join(db, "base"), { recursive: true })],
  ["an unmarked", (db) => rmSync(join(db, "PG_VERSION"))],
])("%s directory is set aside and rebuilt, equal, and the person is told once", async (_, wreck) => {
  const before = await everything();
  const kept = setAside().length;
  await home.run(["stop"]);
  wreck(join(home.path, "db"));
  const { code, stderr } = await home.run(["list"]);
  expect({ code, stderr }).toMatchObject({
    code: 0,
    stderr: expect.stringMatching(/set aside.*after \d{4}-.* may be missing/),
  });
  expect(setAside()).toHaveLength(kept + 1);
  expect(await everything()).toEqual(before);
  expect((await home.run(["list"])).stderr).toBe("");
});

test("a corrupt page that is met while running leads to the same rebuild", async () => {
  const before = await everything();
  const [{ path }] = await withDatabase(home, (sql) => sql.query("select pg_relation_filepath('memories') as path"));
  writeFileSync(join(home.path, "db", path), Buffer.alloc(8192, 7));
  expect((await home.run(["list"])).stderr).toContain("set aside");
  expect(await everything()).toEqual(before);
});

test("a cut-off newest snapshot is passed over for the one before", async () => {
  const before = await everything();
  await home.run(["stop"]);
  const bases = filesUnder(join(home.path, "snapshots"))
    .filter((path) => path.endsWith(".gz"))
    .sort();
  expect(bases).toHaveLength(3);
  truncateSync(bases[2], 500);
  rmSync(join(home.path, "db"), { recursive: true });
  expect((await home.run(["list"])).stderr).toContain(bases[1]);
  expect(await everything()).toEqual(before);
});

test("a store from a newer version is refused and left as it is", async () => {
  const kept = setAside().length;
  await withDatabase(home, (sql) => sql.exec("insert into memory_migrations (format) values (99)"));
  expect(await home.run(["list"])).toMatchObject({ code: 1, stderr: expect.stringContaining("newer version") });
  await until(() => daemonsOf(home).length === 0);

  await using newer = new Home();
  newer.write(".memory/store.json", '{"format":99}');
  const version = newer.write(".memory/db/PG_VERSION", "27\n");
  expect(await newer.run(["doctor"])).toMatchObject({ code: 1, stdout: expect.stringContaining("newer version") });
  expect(readFileSync(version, "utf8")).toBe("27\n");
  expect(setAside()).toHaveLength(kept);
});

test("a first run that is killed at any point leaves a home that works unaided", async () => {
  await using fresh = new Home();
  for (const milliseconds of [50, 200, 800]) {
    const client = fresh.spawn(["status"]);
    await until(() => daemonsOf(fresh).length > 0);
    await Bun.sleep(milliseconds);
    client.kill("SIGKILL");
    await killDaemon(fresh);
    expect(await fresh.run(["remember", "we deploy on Fridays"])).toMatchObject({ code: 0, stderr: "" });
    await fresh.run(["stop"]);
    rmSync(fresh.path, { recursive: true });
  }
});

test("a purge leaves the text in no file of ours, names its other holders, and outlasts an import", async () => {
  await using me = new Home();
  const text = "The zanzibarquokka door code is behind the clock";
  await me.import(Array.from({ length: 600 }, (_, i) => ({ content: `ok ${i}`, kind: "episode" })));
  const { id } = await me.json(["remember", "The zanzibarquokka door code is under the mat"]);
  await me.json(["update", String(id), text]);
  const quote = await me.json(["remember", `She said: ${text}`, "--kind", "episode"]);
  const exported = join(me.dir, "before.jsonl");
  await me.json(["export", exported]);
  await me.run(["stop"]);
  expect(filesHolding(join(me.path, "snapshots"), "zanzibarquokka")).not.toEqual([]);

  expect(await me.json(["forget", String(id), "--purge", "--yes"])).toMatchObject({
    also_in: [quote.id],
    not_cleared: [expect.stringContaining("exports")],
  });
  await me.json(["forget", String(quote.id), "--purge", "--yes"]);
  expect(filesHolding(me.path, "zanzibarquokka")).toEqual([]);
  expect((await me.json(["import", exported])).imported).toBe(0);
  expect((await me.import([{ content: text.toUpperCase() }])).imported).toBe(0);
  expect((await me.json(["status"])).memories).toBe(600);
  await me.run(["stop"]);
  expect(filesHolding(me.path, "zanzibarquokka")).toEqual([]);
});

test("a store stamped with another model of the same width is refused until it is reindexed", async () => {
  await using me = new Home();
  await me.json(["remember", "we deploy on Fridays"]);
  await withDatabase(me, (sql) =>
    sql.exec(
      `update vectors set model = 'other'; update settings set value = '{"model":"other","width":384}' where key = 'stamp'`,
    ),
  );
  for (const args of [
    ["recall", "release day"],
    ["remember", "The cat sleeps"],
  ]) {
    expect(await me.run(args)).toMatchObject({ code: 1, stderr: expect.stringContaining("memory reindex") });
  }
  expect((await me.run(["doctor"])).stdout).toMatch(/FAIL +models/);
  expect(await me.json(["reindex"])).toMatchObject({ reindexed: 1 });
  expect(await me.recall("release day")).toEqual(["we deploy on Fridays"]);
  expect((await me.json(["doctor"])).ok).toBe(true);
  expect(await withDatabase(me, (sql) => sql.query("select 1 from vectors where model = 'other'"))).toEqual([]);
});

test("a fault in the background is shown once, and a damaged index cache is only a slower start", async () => {
  await using me = new Home();
  me.write(".memory/snapshots", "in the way");
  await me.import(
    Array.from({ length: 600 }, (_, i) => ({ content: i === 7 ? "we deploy on Fridays" : `ok ${i}`, kind: "episode" })),
  );
  await me.run(["stop"]);
  rmSync(join(me.path, "snapshots"));
  const [cache] = filesUnder(join(me.path, "indexes"));
  writeFileSync(cache, readFileSync(cache).fill(1, 2000, 9000));
  expect(await me.run(["recall", "deploy day", "-k", "1"])).toMatchObject({
    stdout: expect.stringContaining("Fridays"),
    stderr: expect.stringContaining("Could not write a snapshot"),
  });
  expect((await me.run(["list"])).stderr).toBe("");
  await until(() => existsSync(join(me.path, "snapshots")));
});
