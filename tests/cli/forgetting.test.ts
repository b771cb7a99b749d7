import { afterAll, expect, test } from "bun:test";
import { Home, until } from "../support/home.ts";
import { day } from "../support/system.ts";

const home = new Home();
afterAll(() => home.dispose());

/** A user, with a way to act on any day. */
function person() {
  const me = home.newUser();
  return (offset) => me.with({ MEMORY_NOW: day(offset) });
}

/** Marks days as ones on which the whole space was used. */
function use(on, from, to) {
  const days = Array.from({ length: to - from + 1 }, (_, i) => day(from + i).slice(0, 10));
  return on(to).import([{ type: "activity", project: null, days }]);
}

const texts = ({ memories }) => memories.map((memory) => memory.content).sort();

test("the sweep fades what is weak, but not what is pinned, approved or linked to something strong", async () => {
  const on = person();
  await on(0).import(
    [
      { content: "The kettle is descaled in spring" },
      { content: "Parking is behind the church", pinned: true },
      { content: "Answer in short sentences", kind: "rule", approved: true },
      { content: "The billing database runs on PostgreSQL 16" },
      { content: "The billing database is backed up every night", importance: 1 },
    ].map((record) => ({ ...record, category: "fact" })),
    ["--trust"],
  );
  await use(on, 1, 23);
  expect((await on(23).json(["maintain", "--dry-run"])).faded).toBe(0);
  await use(on, 24, 24);
  const preview = await on(24).json(["maintain", "--dry-run"]);
  expect({ texts: texts(preview), anchored: preview.anchored }).toEqual({
    texts: ["The kettle is descaled in spring"],
    anchored: 1,
  });
  expect((await on(24).json(["list"])).total).toBe(5);
  await on(24).json(["maintain"]);
  expect(texts(await on(24).json(["list", "--state", "faded"]))).toEqual(["The kettle is descaled in spring"]);
});

test("three months away erase nothing, and neither does work in another project", async () => {
  const on = person();
  await on(0).json(["remember", "The attic project uses Maven", "--project", "attic"]);
  await use(on, 1, 90);
  expect((await on(90).json(["maintain"])).faded).toBe(0);
  expect((await on(90).json(["list"])).total).toBe(1);
});

test("an old, faded answer still ranks first among 200 fresh notes, and recalling it revives it", async () => {
  const on = person();
  await on(0).json(["remember", "the backup key is in the blue safe"]);
  await use(on, 1, 240);
  expect((await on(240).json(["maintain"])).faded).toBe(1);
  const doings = [
    "finished without errors",
    "was copied off site",
    "took longer than usual",
    "was verified by a restore",
  ];
  await on(240).import(
    Array.from({ length: 200 }, (_, i) => ({ content: `The backup of server ${i} ${doings[i % 4]}` })),
  );
  expect((await on(240).json(["recall", "where is the backup key"])).memories[0]).toMatchObject({
    id: 1,
    state: "faded",
  });
  expect(await on(240).json(["show", "1"])).toMatchObject({ state: "active", last_accessed_at: day(240) });
});

test("a memory recalled weekly outlasts its unused twin", async () => {
  const on = person();
  for (const text of ["The wifi name is Heron", "The plumber is called Osei"]) await on(0).json(["remember", text]);
  for (let week = 1; week <= 8; week++) await on(week * 7).recall("wifi name");
  await on(57).recall("plumber", ["--peek"]);
  await use(on, 1, 60);
  expect(texts(await on(60).json(["maintain"]))).toEqual(["The plumber is called Osei"]);
  expect((await on(60).json(["show", "1"])).recall_count).toBe(8);
});

test("a recall strengthens the neighbours of what it found, by less", async () => {
  const on = person();
  await on(0).import([
    { content: "The billing database runs on PostgreSQL 16" },
    { content: "The billing database is backed up every night" },
  ]);
  await on(1).recall("PostgreSQL 16", ["-k", "1"]);
  const [found, neighbour] = await Promise.all(["1", "2"].map((id) => on(1).json(["show", id])));
  expect(found.recall_count).toBe(1);
  expect(neighbour.recall_count).toBeWithin(0.01, 0.5);
});

test("text is destroyed only when deletion is opted into", async () => {
  const on = person();
  await on(0).json(["remember", "The kettle is descaled in spring"]);
  await use(on, 1, 60);
  expect(await on(60).json(["maintain"], { env: { MEMORY_FORGETTING: "off" } })).toMatchObject({
    faded: 0,
    deleted: 0,
  });
  expect(await on(60).json(["maintain"], { env: { MEMORY_FORGETTING: "delete" } })).toMatchObject({ deleted: 1 });
  expect((await on(60).json(["list", "--state", "all"])).total).toBe(0);
});

test("a sweep that was missed is caught up at the next start", async () => {
  const on = person();
  await on(0).json(["remember", "The kettle is descaled in spring"]);
  await use(on, 1, 60);
  await on(0).json(["maintain"]);
  await home.run(["stop"]);
  await until(async () => (await on(60).json(["status"])).last_sweep === day(60));
  expect((await on(60).json(["show", "1"])).state).toBe("faded");
});
