import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import fc from "fast-check";
import { FIELDS } from "../../core/model/memory.ts";
import { formatOf, MIGRATIONS, migrate } from "../../storage/migrate.ts";
import { SqlDirectory } from "../../storage/sql-directory.ts";
import { POSTGRES } from "../support/services.ts";
import { adding, changesOf, commit, edge, memoryOf, newSpace, newStore, STAMP } from "./stores.ts";

const AWKWARD = `'); drop table memories; -- $1 \\ {"a",NULL} %_ 日本語 🧠`;

for (const kind of ["PGlite", "PostgreSQL"] as const) {
  describe.skipIf(kind === "PostgreSQL" && !POSTGRES)(`the store on ${kind}`, () => {
    let opened: Awaited<ReturnType<typeof newStore>>;
    let store: typeof opened.store;
    beforeAll(async () => {
      opened = await newStore(kind);
      ({ store } = opened);
    });
    afterAll(() => opened.dispose());

    test("an unknown space is empty", async () => {
      const space = newSpace();
      expect(await store.head(space)).toMatchObject({ position: 0, nextId: 1 });
      expect(await store.ids(space)).toEqual([]);
      expect(await store.memories(space, [1])).toEqual([]);
      expect(await store.spaces()).not.toContain(space);
    });

    test("any text, number and vector comes back exactly", async () => {
      const text = fc.string({ unit: "binary", minLength: 1 }).map((s) => s.replaceAll("\0", " "));
      const float = fc.float({ noNaN: true, noDefaultInfinity: true });
      const passages = fc.array(fc.float32Array({ minLength: 3, maxLength: 3, noNaN: true, min: -1, max: 1 }), {
        minLength: 1,
        maxLength: 3,
      });
      const property = fc.asyncProperty(text, float, passages, async (content, number, vectors) => {
        const space = newSpace() + content;
        const fields = { content, project: content, context_paths: [content], recall_count: Math.abs(number) };
        const memory = memoryOf(space, 1, fields);
        await commit(store, space, { added: [1], memories: [[1, memory]], vectors: [[1, vectors]] });
        expect(await store.memories(space, [1])).toEqual([memory]);
        expect((await store.vectors(space, [1], STAMP.model)).get(1)).toEqual(vectors);
      });
      await fc.assert(property, { seed: 8, numRuns: 25, examples: [[AWKWARD, 0.1, [Float32Array.of(1, 0, -1)]]] });
    });

    test("the tables have a column for each of a memory's fields", async () => {
      const space = newSpace();
      await commit(store, space, adding(space, [1]));
      expect(Object.keys((await store.memories(space, [1]))[0]).sort()).toEqual(Object.keys(FIELDS).sort());
    });

    test("spaces with the same ids keep apart, and so do models", async () => {
      const [one, other] = [newSpace(), newSpace()];
      await commit(store, one, { ...adding(one, [1, 2]), edges: [[2, [edge(2, 1)]]] });
      await commit(store, other, adding(other, [1]));
      await commit(store, other, { removed: [1] });
      expect(await store.ids(one)).toEqual([1, 2]);
      expect(await store.edgesAt(one, [1])).toEqual([edge(2, 1)]);
      expect(await store.edgesAt(other, [1])).toEqual([]);
      expect((await store.vectors(one, [1], "another")).size).toBe(0);
    });

    test("a removed memory takes its vectors, history and edges at both ends", async () => {
      const space = newSpace();
      const history = [{ content: AWKWARD, written_at: 1, replaced_at: 2 }];
      const edges = [
        [2, [edge(2, 1)]],
        [3, [edge(3, 2), edge(3, 1)]],
      ];
      await commit(store, space, { ...adding(space, [1, 2, 3]), history: [[2, history]], edges });
      const entries = await store.revisions(space, [2]);
      expect(entries).toMatchObject([{ id: 2, written_at: 1, replaced_at: 2 }]);
      expect(await store.revisionTexts(space, entries)).toEqual([AWKWARD]);
      await commit(store, space, { removed: [2] });
      expect(await store.ids(space)).toEqual([1, 3]);
      expect(await store.revisions(space, "all")).toEqual([]);
      expect((await store.vectors(space, [2], STAMP.model)).size).toBe(0);
      expect(await store.edgesFrom(space, [1, 2, 3])).toEqual([edge(3, 1)]);
    });

    test("the log says what a stretch touched, and when it cannot", async () => {
      const space = newSpace();
      await commit(store, space, adding(space, [1, 2]));
      await commit(store, space, { usage: [[1, memoryOf(space, 1, { recall_count: 4 })]] });
      await commit(store, space, { edges: [[2, [edge(2, 1)]]], activity: [["", ["2026-01-01"]]] });
      expect(await store.touched(space, 1, 3)).toMatchObject({
        memories: [1],
        embedded: [],
        relinked: [2],
        catalog: true,
      });
      expect((await store.memories(space, [1]))[0].recall_count).toBe(4);
      expect(await store.touched(space, 1, 4)).toBeUndefined();
      expect(await store.touched(space, 3, 2)).toBeUndefined();
    });

    test("the catalog and the marks are kept, and null deletes", async () => {
      const space = newSpace();
      const project = { name: AWKWARD, aliases: ["path:/a"], uids: ["a"], named_at: 3 };
      const tombstone = { uid: "gone", digests: ["abc"], purged_at: 1_767_268_800_000 };
      const marks = [
        ["a%1", { offset: 3 }],
        ["ab", 1],
      ];
      await commit(store, space, {
        projects: [[AWKWARD, project]],
        tombstones: [["gone", tombstone]],
        bookmarks: marks,
      });
      const catalog = await store.catalog(space);
      expect([...catalog.projects.values(), ...catalog.tombstones.values()]).toEqual([project, tombstone]);
      expect([...(await store.bookmarks(space, "a%"))]).toEqual([marks[0]]);
      await commit(store, space, { projects: [[AWKWARD, null]], bookmarks: [["ab", null]] });
      expect((await store.catalog(space)).projects.size).toBe(0);
      expect(await store.bookmark(space, "ab")).toBeUndefined();
    });

    test("a transaction that fails leaves nothing", async () => {
      const space = newSpace();
      const failing = store.exclusively(space, async () => {
        const head = { position: 1, nextId: 2 };
        await store.commit(space, { changes: changesOf(adding(space, [1])), head, model: STAMP.model });
        expect(await store.ids(space)).toEqual([1]);
        throw new Error("changed my mind");
      });
      expect(await failing.catch(String)).toContain("changed my mind");
      expect(await store.ids(space)).toEqual([]);
      expect((await store.head(space)).position).toBe(0);
    });

    test("writers of a new space take turns", async () => {
      const space = newSpace();
      const ids = Array.from({ length: 25 }, (_, at) => at + 1);
      const positions = await Promise.all(ids.map((id) => commit(store, space, adding(space, [id]))));
      expect(positions.sort((a, b) => a - b)).toEqual(ids);
    });

    test("a reply is kept for a retry in its own space, until a removal", async () => {
      const space = newSpace();
      const receipt = { requestId: "request", reply: { content: AWKWARD } };
      await commit(store, space, adding(space, [1]), receipt);
      expect(await store.receipt(space, "request")).toEqual(receipt);
      expect(await store.receipt(newSpace(), "request")).toBeUndefined();
      await commit(store, space, { removed: [1] });
      expect(await store.receipt(space, "request")).toBeUndefined();
    });

    test("a refused row is an error that does not quote it, and the store goes on", async () => {
      const space = newSpace();
      const memories = [[1, memoryOf(space, 1, { content: "a private matter", kind: null })]];
      const error = await commit(store, space, { added: [1], memories }).catch((thrown) => thrown);
      expect(error.code).toBe("storage");
      expect(Bun.inspect({ ...error, message: error.message, cause: error.cause })).not.toContain("private matter");
      expect(await commit(store, space, adding(space, [1]))).toBe(1);
    });

    test("the directory replaces a holder's key, and keeps members", async () => {
      const directory = new SqlDirectory(opened.database.sql);
      const key = {
        key_hash: "first",
        user_id: AWKWARD,
        agent_id: null,
        can_read: ["shared"],
        can_write: [],
        description: "",
        created_at: 1_767_268_800_000,
        revoked_at: null,
      };
      await directory.putKey(key);
      await directory.putKey({ ...key, key_hash: "second" });
      expect(await directory.key("first")).toBeUndefined();
      expect(await directory.keys(AWKWARD)).toEqual([{ ...key, key_hash: "second" }]);
      expect(await directory.keys()).toHaveLength(1);

      await directory.putMember({ team: "core", user_id: "ann", role: "reader" });
      await directory.putMember({ team: "core", user_id: "ann", role: "writer" });
      await directory.putMember({ team: "core", user_id: "bob", role: "reader" });
      await directory.removeMember("core", "bob");
      expect(await directory.members({ team: "core" })).toEqual([{ team: "core", user_id: "ann", role: "writer" }]);
      expect(await directory.members({ user: "bob" })).toEqual([]);
    });

    test("a migration that fails changes nothing", async () => {
      const { sql } = opened.database;
      const failure = await migrate(sql, [...MIGRATIONS, "drop table marks; select 1 / 0"]).catch((error) => error);
      expect(failure.code).toBe("storage");
      expect(await formatOf(sql)).toBe(MIGRATIONS.length);
      expect((await store.bookmarks(newSpace(), "")).size).toBe(0);
    });
  });
}
