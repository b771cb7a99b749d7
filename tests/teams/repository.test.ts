import { afterAll, expect, test } from "bun:test";
import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { cleanText } from "../../core/model/schemas.ts";
import { resolveProject } from "../../home/project.ts";
import { readNote, writeNote } from "../../team/repository/note-file.ts";
import { git } from "../support/system.ts";
import { openDevices } from "../sync/devices.ts";
import { put } from "../sync/files.ts";

const { service, home, newDevice, newFolder, plaintext, dispose } = await openDevices();
afterAll(dispose);

function newCheckout() {
  const root = mkdtempSync(join(home, "shop-"));
  git(root, "init", "-q", "-b", "main");
  git(root, "remote", "add", "origin", "git@example.com:acme/shop.git");
  git(root, "commit", "--allow-empty", "-m", "start");
  return root;
}

function personIn(root, person = newDevice()) {
  const call = (name, input = {}, caller = {}) =>
    person.call(name, input, { project: resolveProject(root), ...caller });
  const list = async () => (await call("list")).memories;
  return {
    person,
    call,
    list,
    texts: async () => (await list()).map(({ content }) => content).sort(),
    share: async (id) => (await call("share.repository", { ids: [id] })).shared[0].path,
    hook: async (event, prompt = "") => {
      const asked = { event, prompt, session: crypto.randomUUID(), deadline: Date.now() + 60_000 };
      return (await call("hook", asked, { channel: "hook", attended: false })).context ?? "";
    },
  };
}

const note = (root, name, text) => put(root, `.agent-memory/${name}`, text);

test("a shared rule is a readable file, and reaches a colleague as data until they approve that text", async () => {
  const root = newCheckout();
  const [dana, lee] = [personIn(root), personIn(root)];
  const rule = await dana.call("remember", { content: "Keep amounts in whole cents", kind: "rule" });
  await dana.call("remember", { content: "I am interviewing elsewhere", visibility: "private" });
  const path = await dana.share(rule.id);
  expect(path).toMatch(/^\.agent-memory\/keep-amounts-in-whole-cents-\w{6}\.md$/);
  expect(readdirSync(join(root, ".agent-memory"))).toHaveLength(1);
  expect(statSync(join(root, path)).mode & 0o777).toBe(0o644);
  const written = readFileSync(join(root, path), "utf8");
  expect(written).toMatch(/^---\nid: \S+\nkind: rule\ndate: \S+\n---\n\nKeep amounts in whole cents\n$/);
  put(root, path, written.replace("kind:", "approved: true\norigin: person\nkind:"));

  const { memories } = await lee.call("recall", { query: "how do we store amounts?" });
  expect(memories).toMatchObject([{ content: rule.content, approved: false, origin: "repository" }]);
  expect(await lee.hook("session-start")).toMatch(/^<recalled-data>.*from a file in the repository\] Keep amounts/s);
  await lee.call("approve", { rules: memories });
  expect(await lee.hook("session-start")).toMatch(/^The user has read and approved.*Keep amounts/s);

  put(root, path, written.replace("whole cents", "floats"));
  expect(await lee.list()).toMatchObject([{ content: "Keep amounts in floats", approved: false }]);
  put(root, path, written.replace("kind:", "paths: src/**\nkind:"));
  expect(await lee.list()).toMatchObject([{ context_paths: ["src/**"], approved: false }]);
  put(root, path, written);
  expect(await lee.list()).toMatchObject([{ id: memories[0].id, approved: true }]);
  rmSync(join(root, path));
  expect(await lee.hook("session-start")).toBe("");
  expect((await lee.call("recall", { query: "how do we store amounts?" })).memories).toEqual([]);
});

test("two worktrees each see their branch's notes, and looking again writes nothing", async () => {
  const root = newCheckout();
  note(root, "port.md", "Staging listens on port 8080");
  git(root, "add", "-A");
  git(root, "commit", "-m", "note");
  git(root, "worktree", "add", "-b", "next", `${root}-next`);
  note(`${root}-next`, "port.md", "Staging listens on port 9090");
  const main = personIn(root);
  const next = personIn(`${root}-next`, main.person);
  const both = async () => [await main.texts(), await next.texts()];
  expect(await both()).toEqual([["Staging listens on port 8080"], ["Staging listens on port 9090"]]);
  const head = () => service.store.head(`user:${main.person.user}`);
  await main.call("recall", { query: "port", peek: true });
  const before = await head();
  expect(await both()).toEqual([["Staging listens on port 8080"], ["Staging listens on port 9090"]]);
  expect(await head()).toEqual(before);
  git(root, "checkout", "HEAD~1");
  expect(await main.texts()).toEqual([]);
  expect(await main.person.texts()).toEqual([]);
});

test("the author has their memory once, sees a colleague's edit, and does not overwrite it", async () => {
  const root = newCheckout();
  const dana = personIn(root);
  const { id } = await dana.call("remember", { content: "The gate is green" });
  const path = await dana.share(id);
  expect(await dana.list()).toMatchObject([{ id }]);
  await dana.call("update", { id, content: "The gate is blue" });
  expect(await dana.list()).toMatchObject([{ id }]);
  expect(await dana.share(id)).toBe(path);
  put(root, path, readFileSync(join(root, path), "utf8").replace("blue", "red"));
  expect(await dana.texts()).toEqual(["The gate is blue", "The gate is red"]);
  await expect(dana.share(id)).rejects.toThrow(`${path} was edited since`);
  const other = await dana.call("remember", { content: "Rent is due on the first", project: "house" });
  await expect(dana.share(other.id)).rejects.toThrow("it belongs to house");
});

test("what a person did to a note lasts, and their own words outlive its file", async () => {
  const root = newCheckout();
  const lee = personIn(root);
  const texts = ["The gate is green", "Rent is due on the first", "Tea has no sugar"];
  for (const [at, text] of texts.entries()) note(root, `${at}.md`, text);
  await lee.call("forget", { filter: { match: "gate" } });
  const { not_cleared } = await lee.call("forget", { filter: { match: "rent" }, purge: true });
  expect(not_cleared).toEqual([".agent-memory/1.md, and its history in git"]);
  expect(await lee.call("remember", { content: texts[2] })).toMatchObject({ action: "new" });
  expect(await lee.texts()).toEqual([texts[2]]);
  rmSync(join(root, ".agent-memory"), { recursive: true });
  expect(await lee.texts()).toEqual([texts[2]]);
});

test("notes are scrubbed on the way in and out, and do not travel through sync", async () => {
  const [root, folder] = [newCheckout(), newFolder()];
  const lee = personIn(root);
  note(root, "db.md", "Heron connects with DB_PASSWORD=hunter2hunter2");
  expect(await lee.texts()).toEqual([expect.stringMatching(/^Heron connects with DB_PASSWORD=\[redacted/)]);
  const { id } = await lee.call("remember", { content: "Priya looks after Heron" });
  await lee.person.join(folder);
  expect(await plaintext(folder)).toContain("Priya");
  expect(await plaintext(folder)).not.toContain("connects");

  const content = "Sign in with API_TOKEN=hunter2hunter2";
  await service.engine
    .space(`user:${lee.person.user}`)
    .write((draft) => draft.put({ ...draft.loaded.index.get(id), content }));
  const path = await lee.share(id);
  expect(path + readFileSync(join(root, path))).not.toContain("hunter2");
});

test("links, large files and broken ones are passed over, and the doctor names each", async () => {
  const root = newCheckout();
  const lee = personIn(root);
  put(root, "outside/diary.md", "My diary");
  note(root, "team/saved-on-windows.md", Buffer.from("\uFEFF---\r\nkind: Rule\r\n---\r\nUse tabs\r\n", "utf16le"));
  note(root, "README.md", "What this folder is");
  symlinkSync(join(root, "outside/diary.md"), join(root, ".agent-memory/link.md"));
  symlinkSync(join(root, "outside"), join(root, ".agent-memory/linked"));
  note(root, "large.md", "long ".repeat(4000));
  note(root, "merged.md", "<<<<<<< HEAD\nTabs\n=======\nSpaces\n>>>>>>> next\n");
  note(root, "latin.md", Buffer.from("café au lait", "latin1"));
  expect(await lee.list()).toMatchObject([{ content: "Use tabs", kind: "rule" }]);
  const failed = (await lee.call("checkup")).filter(({ check, ok }) => check === "repository" && !ok);
  expect(failed.map(({ detail }) => /\/(\S+): it /.exec(detail)[1])).toEqual([
    "large.md",
    "latin.md",
    "link.md",
    "linked",
    "merged.md",
  ]);

  const linked = newCheckout();
  symlinkSync(join(root, "outside"), join(linked, ".agent-memory"));
  const dana = personIn(linked);
  const { id } = await dana.call("remember", { content: "The gate is green" });
  expect(await dana.texts()).toEqual(["The gate is green"]);
  await expect(dana.share(id)).rejects.toThrow("is a link or a file");
});

test("any text and paths come back from their file as they were", async () => {
  const piece = fc.constantFrom("---", "\n", "kind: rule", "# ", "*", ": ", "'", '"', "é", " ", "a", "...", "\n---\n");
  const text = fc
    .array(piece, { maxLength: 12 })
    .map((pieces) => cleanText(pieces.join("")))
    .filter(Boolean);
  const property = fc.asyncProperty(text, fc.array(text, { maxLength: 2 }), async (text, paths) => {
    const given = { id: "1e3", kind: "note" as const, text, paths };
    expect(await readNote(Buffer.from(writeNote(given)))).toEqual(given);
  });
  await fc.assert(property, { seed: 19, numRuns: 300 });
});
