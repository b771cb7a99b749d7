import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { KEEPER } from "../../core/model/caller.ts";
import { dispatch } from "../../daemon/operations.ts";
import { Service } from "../../daemon/service.ts";
import { Notices } from "../../home/notices.ts";
import { readSettings } from "../../home/settings.ts";
import { type Models, openModels } from "../../models/models.ts";
import { freshDatabase, ownPostgres, POSTGRES, runSql } from "../support/services.ts";

const PORT = "The billing API listens on port 8080";
const CAT = "Priya's cat is called Biscuit";
const DEPLOY = "Deployments go out every Thursday morning";

describe.skipIf(!POSTGRES)("replicas on one PostgreSQL", () => {
  let folder: string;
  let models: Models;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "memory-test-"));
    models = await openModels({ home: folder, backend: "native" });
  });
  afterAll(async () => {
    await models.close();
    rmSync(folder, { recursive: true, force: true });
  });

  async function replica(database_url, { embedder = models.embedder, ...flags } = {}) {
    const home = mkdtempSync(join(folder, "home-"));
    const service = await Service.open(await readSettings({ database_url, ...flags }, { MEMORY_HOME: home }), {
      notices: new Notices(home),
      onBreakdown() {},
      models: { embedder, reranker: models.reranker, backend: () => models.backend(), close: async () => {} },
    });
    const call = (name, input, user = "ann") => dispatch(service, name, input, { ...KEEPER, user });
    const textsOf = ({ memories }) => memories.map((memory) => memory.content);
    return {
      service,
      call,
      remember: (content, user?) => call("remember", { content }, user),
      recall: async (query, user?) => textsOf(await call("recall", { query, fast: true, peek: true }, user)),
      [Symbol.asyncDispose]: () => service.close(),
    };
  }

  function client(program, ...args) {
    const { success, stderr } = Bun.spawnSync([join(POSTGRES.bin, program), ...args]);
    if (!success) throw new Error(stderr.toString());
  }

  test("each sees the other's writes, edits and purges at once", async () => {
    await using db = await freshDatabase();
    await using one = await replica(db.url);
    await using other = await replica(db.url);
    expect(await other.recall("billing port")).toEqual([]);
    await one.remember(PORT);
    expect(await other.recall("billing port")).toEqual([PORT]);
    await other.call("update", { id: 1, content: CAT });
    expect(await one.recall("What is Priya's cat called?")).toEqual([CAT]);

    const purged = await one.call("forget", { ids: [1], purge: true });
    expect(JSON.stringify(purged)).toContain("write-ahead log");
    expect(await other.recall("What is Priya's cat called?")).toEqual([]);
    client("pg_dump", "-d", db.url, "-f", join(folder, "purged.sql"));
    expect(await Bun.file(join(folder, "purged.sql")).text()).not.toMatch(/Biscuit|billing API/);
  });

  test("a crash of the server loses no acknowledged write, and the replica goes on", async () => {
    using server = await ownPostgres();
    await using one = await replica(server.url);
    const acknowledged = [];
    const codes = new Set();
    const write = async (user) => {
      for (let count = 0; codes.size === 0; count++) {
        const content = `${user} saw event ${count}`;
        try {
          await one.call("remember", { content, kind: "episode" }, user);
          if (acknowledged.push(content) === 20) server.crash();
        } catch (error) {
          codes.add(error.code);
        }
      }
    };
    await Promise.all(["ann", "bob", "cy", "di"].map(write));
    expect([...codes]).toEqual(["unavailable"]);

    server.resume();
    const stored = await runSql(server.url, "select content from memory_store.memories");
    expect(stored.map((row) => row.content)).toEqual(expect.arrayContaining(acknowledged));
    await one.remember(PORT);
    expect((await one.recall("billing port"))[0]).toBe(PORT);
  });

  test("a restored backup is served as it is, though new writes reach the same position", async () => {
    await using db = await freshDatabase();
    await using stale = await replica(db.url);
    await using other = await replica(db.url);
    const backup = join(folder, "backup.dump");
    await stale.remember(PORT);
    client("pg_dump", "-d", db.url, "-Fc", "-n", "memory_store", "-f", backup);
    await stale.remember(CAT);
    const { position } = await stale.service.store.head("user:ann");

    client("pg_restore", "-d", db.url, "--clean", "--single-transaction", backup);
    await other.remember(DEPLOY);
    expect((await other.service.store.head("user:ann")).position).toBe(position);
    expect(await stale.recall("What is Priya's cat called?")).not.toContain(CAT);
    expect((await stale.recall("When do deployments go out?"))[0]).toBe(DEPLOY);
  });

  test("a reindex takes in what others write meanwhile, and then shuts out their model", async () => {
    await using db = await freshDatabase();
    await using old = await replica(db.url);
    await old.remember(PORT);
    await old.remember(DEPLOY, "bob");
    const embedder = {
      ...models.embedder,
      model: "reversed",
      embed: async (texts) => (await models.embedder.embed(texts)).map((vector) => vector.toReversed()),
    };
    {
      await using moving = await replica(db.url, { embedder });
      let step = await moving.call("reindex", {});
      await old.remember(CAT);
      while (step.done < step.total) step = await moving.call("reindex", {});
    }
    for (const attempt of [() => old.remember("Written too late"), () => old.recall("billing port")]) {
      expect(await attempt().catch((error) => error)).toMatchObject({ code: "mismatch" });
    }
    expect(await runSql(db.url, "select distinct model from memory_store.vectors")).toEqual([{ model: "reversed" }]);
    await using moved = await replica(db.url, { embedder });
    expect((await moved.recall("What is Priya's cat called?"))[0]).toBe(CAT);
  });

  test("spaces are loaded when asked for, and the least used make way", async () => {
    await using db = await freshDatabase();
    const users = ["u1", "u2", "u3", "u4", "u5", "u6"];
    await using writer = await replica(db.url);
    for (const user of users) await writer.remember(`${user} keeps bees`, user);

    await using small = await replica(db.url, { loaded_memories: 450 });
    const loaded = () => small.service.engine.loadedSpaces().map((space) => space.name);
    expect(loaded()).toEqual([]);
    for (const user of users) expect(await small.recall("Who keeps bees?", user)).toEqual([`${user} keeps bees`]);
    expect(loaded()).toEqual(["user:u4", "user:u5", "user:u6"]);
    await writer.remember(PORT, "u1");
    expect(await small.recall("billing port", "u1")).toContain(PORT);
  });
});
