import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { formatOf, MIGRATIONS } from "../../storage/migrate.ts";
import { boot } from "../../storage/pglite/boot.ts";
import { openPglite } from "../../storage/pglite/open.ts";
import { Home, ROOT } from "../support/home.ts";

const FIXTURES = join(ROOT, "tests/fixtures/format-1");
const recordsIn = (snapshot) =>
  snapshot
    .trim()
    .split("\n")
    .slice(1, -1)
    .map((line) => JSON.parse(line))
    // They are of a model that is no longer built in, and are made again.
    .map(({ vectors: _, ...record }) => record);

/** Every record of the fixture is there, with every field that it had. */
async function expectWhole(home) {
  expect(recordsIn((await home.run(["export", "-"])).stdout).filter(({ type }) => type !== "opt-out")).toMatchObject(
    recordsIn(readFileSync(join(FIXTURES, "snapshot.jsonl"), "utf8")),
  );
  expect(await home.recall("which port does staging use", ["--api-key", "ym_format-one", "-k", "1"])).toEqual([
    "Staging now listens on port 9090",
  ]);
  expect((await home.import([{ content: "The door code is under the mat" }])).imported).toBe(0);
}

test("a snapshot of format 1 imports whole", async () => {
  await using home = new Home({ MEMORY_USER: "dana" });
  await home.json(["import", join(FIXTURES, "snapshot.jsonl"), "--trust"]);
  await expectWhole(home);
});

test("a database of format 1 opens whole, and is copied before a migration touches it", async () => {
  await using home = new Home({ MEMORY_USER: "dana" });
  const pglite = await boot(home.folder(".memory/db"), { fresh: true });
  await pglite.exec(readFileSync(join(FIXTURES, "dump.sql"), "utf8"));
  const closed = JSON.stringify({ offset: 0, closed: true, since: 1 });
  await pglite.query("insert into marks values ('user:dana', 'transcript:/a/b/quiet.jsonl', $1)", [closed]);
  await pglite.close();
  expect((await home.import([{ content: "Off the record", origin: "captured", thread: "quiet" }])).imported).toBe(0);
  // The same store as a snapshot gets the same stamps, so that neither outranks the other.
  expect(await home.json(["import", join(FIXTURES, "snapshot.jsonl"), "--trust"])).toMatchObject({
    updated: 0,
    changes: [],
  });
  await expectWhole(home);
  await home.run(["stop"]);

  const open = (next) => openPglite({ home: home.path, onBreakdown() {}, migrations: [...MIGRATIONS, next] });
  await expect(open("delete from memories; select 1 / 0")).rejects.toThrow("division by zero");
  const migrated = await open("alter table memories add column mood text");
  expect(await formatOf(migrated.sql)).toBe(MIGRATIONS.length + 1);
  expect(await migrated.sql.query("select mood from memories")).toHaveLength(5);
  await migrated.close();
  expect(existsSync(join(home.path, `db.format-${MIGRATIONS.length}`, "PG_VERSION"))).toBe(true);
});
