import { afterAll, expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { openSqlite } from "../../platform/sqlite.ts";
import { DUCKDB_EXPORT } from "../../transfer/formats/yourmemory.ts";
import { fixture, read, workFolder } from "./reading.ts";

const work = workFolder();
afterAll(work.remove);

const unpacked = (name) => gunzipSync(readFileSync(fixture(`yourmemory/${name}.gz`)));
const iso = (time) => new Date(`${time.replace(" ", "T")}Z`).toISOString();

test.each([
  ["memories.db", "sqlite-rows.json"],
  ["memories.duckdb", "duckdb-rows.json"],
])("%s, as YourMemory wrote it, is read whole", async (store, rows) => {
  const { memories, records, errors, notices } = await read(work.save(store, unpacked(store)));
  const expected = JSON.parse(readFileSync(fixture(`yourmemory/${rows}`), "utf8"));
  expect([...errors, ...notices]).toEqual([]);
  expect(memories.toSorted((a, b) => a.id - b.id)).toMatchObject(
    expected.map(({ user_id, importance, created_at, last_accessed_at, context_paths, ...same }) => ({
      ...same,
      owner: user_id,
      importance: Math.round(importance * 10) / 10,
      created_at: iso(created_at),
      last_accessed_at: iso(last_accessed_at),
      context_paths: JSON.parse(context_paths) ?? [],
    })),
  );
  expect(records.filter(({ type }) => type)).toMatchObject([
    { type: "agent", owner: "alice", agent_id: "build-bot", can_read: [], can_write: ["shared", "private"] },
    { type: "activity", owner: "alice", days: ["2026-12-25"] },
    { type: "activity", owner: "bob", days: ["2026-12-25"] },
  ]);
  expect((await read(fixture(`yourmemory/${store}.gz`))).records).toEqual(records);
});

test("an earlier text becomes history", async () => {
  const { memories } = await read(fixture("yourmemory/memories.db.gz"));
  expect(memories.find(({ id }) => id === 6).history).toEqual([
    {
      content: "The weekly planning call is on Monday.",
      written_at: "2026-12-25T08:39:50.000Z",
      replaced_at: "2026-12-25T08:39:51.000Z",
    },
  ]);
});

test("a memory has one uid in the database and in the HTTP listing, which is read from its address", async () => {
  using server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: ({ url }) =>
      url.includes("/memories")
        ? new Response(Bun.file(fixture("yourmemory/listing.json")))
        : new Response("", { status: 404 }),
  });
  const stored = (await read(fixture("yourmemory/memories.db.gz"))).memories.filter(({ id }) => id === 2 || id === 7);
  const listed = await read(`${server.url}memories?userId=alice&limit=500`);
  expect(listed.memories.map(({ uid }) => uid)).toEqual(stored.map(({ uid }) => uid));
  await expect(read(`${server.url}other`)).rejects.toThrow("answered 404");
});

// The file has deleted and updated rows, a text that spans blocks, and every compression scheme that we read.
test("our DuckDB reader agrees with what DuckDB itself exports", async () => {
  const [ours, theirs] = await Promise.all(
    ["duckdb", "json"].map((type) => read(fixture(`yourmemory/packed.${type}.gz`))),
  );
  expect(ours.memories).toHaveLength(600);
  expect(ours.records).toEqual(theirs.records);
});

test("a DuckDB file that is newer, damaged, cut off or still being written is refused with the way out", async () => {
  const store = unpacked("memories.duckdb");
  const flipped = Buffer.from(store);
  flipped[store.indexOf("billing service")] ^= 1;
  const logged = work.save("memories.duckdb", store);
  writeFileSync(`${logged}.wal`, "changes");
  const files = {
    "storage version 999": fixture("yourmemory/duckdb-2.duckdb.gz"),
    checksum: work.save("a.duckdb", flipped),
    "cut off": work.save("a.duckdb", store.subarray(0, 300_000)),
    ".wal": logged,
  };
  for (const [cause, path] of Object.entries(files)) {
    const { code, message } = await read(path).catch((error) => error);
    expect(code).toBe("refused");
    expect(message).toContain(cause);
    expect(message).toEndWith(DUCKDB_EXPORT);
  }
});

test("the manual gives the same export command as the error", () => {
  expect(readFileSync(`${import.meta.dir}/../../docs/formats.md`, "utf8")).toContain(DUCKDB_EXPORT);
});

test("another program's database, and a cut-off one, are refused", async () => {
  const other = work.save("other.db", "");
  {
    using database = openSqlite(other);
    database.exec("CREATE TABLE orders (id INTEGER)");
  }
  await expect(read(other)).rejects.toThrow("not YourMemory's");
  await expect(read(work.save("a.db", unpacked("memories.db").subarray(0, 20_000)))).rejects.toThrow("cannot be read");
});
