import { afterAll, describe, expect, test } from "bun:test";
import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { fixture, read, workFolder } from "./reading.ts";

const work = workFolder();
afterAll(work.remove);

const readJson = (value, indent) => read(work.save("a.json", JSON.stringify(value, null, indent)));
const zip = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, data]) => [name, Buffer.from(data)])));

test.each([
  [
    [{ content: "Uses Postgres 16" }, "Ships on Fridays"],
    ["Uses Postgres 16", "Ships on Fridays"],
  ],
  [
    ["Ships on Fridays", { text: "Uses Postgres 16" }],
    ["Ships on Fridays", "Uses Postgres 16"],
  ],
  [
    [{ entityName: "Shop", contents: ["a", "b"] }, { port: 8080, tls: true }, null],
    ["a", "b", "port: 8080; tls: true"],
  ],
])("the official server's observations %j are all kept", async (observations, texts) => {
  const entity = { type: "entity", name: "Shop", entityType: "project", observations };
  for (const layout of [entity, { entities: [entity], relations: [] }]) {
    expect(await readJson(layout)).toMatchObject({ texts: texts.map((text) => `Shop (project): ${text}`), errors: [] });
  }
});

test("Claude's memory files are notes that a later export updates", async () => {
  const exported = (content) => readJson({ conversations_memory: "A", memory_files: [{ path: "/a.md", content }] });
  const [first, second] = [await exported("B"), await exported("---\ndescription: Tea\n---\nNo sugar")];
  expect([first.texts, second.texts]).toEqual([
    ["A", "B"],
    ["A", "Tea\n\nNo sugar"],
  ]);
  expect(second.memories[1].uid).toBe(first.memories[1].uid);
  expect(await readJson([{ memory_files: [{ path: "/a.md", content: "B" }], styles: ["terse"] }])).toMatchObject({
    texts: ["B"],
    notices: ["Left out these fields: styles."],
  });
});

describe("ChatGPT", () => {
  const said = (...parts) =>
    readJson([{ title: "Trip", mapping: { a: { message: { author: { role: "user" }, content: { parts } } } } }]);

  test.each([
    ['entity\ue202["city","Lisbon",0]', "Lisbon"],
    ['product_entity\ue202["turn0product1","Kindle"]', "Kindle"],
    ["url\ue202the docs\ue202https://example.com", "the docs (https://example.com)"],
    ["url\ue202the docs\ue202turn0search1", "the docs"],
    ["cite\ue202turn0search3", ""],
  ])("shows %j as %j", async (widget, words) => {
    expect((await said(`in \ue200${widget}\ue201 now`)).texts).toEqual([`in ${words} now`]);
  });

  test("names the chats whose attachments are left out", async () => {
    expect((await said({ asset_pointer: "file-1" }, "Look")).notices.join()).toMatch(/attachments.*Trip/);
  });
});

describe("engram's relations", () => {
  const note = (name) => ({ id: name, sync_id: `obs-${name}`, content: name, updated_at: "2026-05-01 10:00:00" });
  const relation = (source, relation, target, more) => ({
    ...{ source_id: `obs-${source}`, target_id: `obs-${target}`, relation, judgment_status: "judged" },
    ...{ updated_at: "2026-05-08 10:00:00", ...more },
  });
  const exported = (...relations) =>
    readJson({ exported_at: "2026-06-01", observations: ["old", "new"].map(note), relations }, 1);
  const statesOf = ({ memories }) => memories.map(({ state = "active" }) => state);

  test("supersede a note and point to its successor", async () => {
    const { memories, records, errors } = await exported(relation("new", "supersedes", "old"));
    expect(errors).toEqual([]);
    expect(memories[0]).toMatchObject({ state: "superseded", valid_to: "2026-05-08T10:00:00.000Z" });
    expect(records.at(-1)).toMatchObject({ type: "links", uid: memories[0].uid, superseded_by: memories[1].uid });
  });

  test("hide nothing when an end is missing or the verdict does not stand", async () => {
    const found = await exported(
      relation("gone", "supersedes", "old"),
      relation("new", "supersedes", "gone"),
      relation("new", "supersedes", "old", { judgment_status: "pending" }),
      relation("new", "related", "old"),
    );
    expect(statesOf(found)).toEqual(["active", "active"]);
    expect(found).toMatchObject({ errors: [], links: [["new", "old"]], notices: [expect.stringContaining("is gone")] });
  });

  test("leave one of two notes that supersede each other", async () => {
    const found = await exported(relation("old", "supersedes", "new"), relation("new", "supersedes", "old"));
    expect(statesOf(found)).toEqual(["superseded", "active"]);
  });
});

describe("what is left out", () => {
  test("an export in several archives is read, from a folder or from another archive", async () => {
    const files = {
      "manifest.json": '{"files": ["conversations-000.zip"]}',
      "conversations-000.zip": zip({ "conversations.json": readFileSync(fixture("claude.json")) }),
      "memories-000.zip": zip({ "memories.json": '{"conversations_memory": "Likes tea"}' }),
    };
    for (const location of [work.saveAll(files), work.save("export.zip", zip(files))]) {
      const texts = ["I moved to Lisbon in May", "Try tram 28.", "Likes tea"];
      expect(await read(location)).toMatchObject({ texts, errors: [] });
    }
  });

  test("a vault names its attachments, links and archived notes", async () => {
    const old = zip({ "a.md": "Old", "deeper.zip": zip({ "b.md": "Older" }) });
    const vault = work.saveAll({ "a.md": "# Kept\nText", "plan.pdf": "%PDF", "old.zip": old });
    symlinkSync("a.md", join(vault, "link.md"));
    expect(await read(vault)).toMatchObject({
      texts: ["# Kept\nText"],
      notices: [/links.*: link.md/, /archives.*: old.zip\/a.md/, /other files: old.zip\/deeper.zip, plan.pdf/].map(
        (pattern) => expect.stringMatching(pattern),
      ),
    });
  });

  test("JSON names the keys and lists that it does not know", async () => {
    const { notices } = await readJson({ memories: [{ content: "Tea", colour: "green", tags: [] }], todos: ["Milk"] });
    expect(notices).toEqual(["Left out these fields: colour, todos."]);
  });
});
