import { afterAll, expect, test } from "bun:test";
import { cpSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { generateX25519Identity } from "age-encryption";
import { readMembership, syncPath, writeMembership } from "../../sync/membership.ts";
import { seal } from "../../sync/sealed-file.ts";
import { bytesUnder } from "../support/system.ts";
import { openDevices } from "./devices.ts";
import { namesIn, put, stateOf } from "./files.ts";

const { service, home, keys, newFolder, newDevice, joined, plaintext, dispose } = await openDevices();
afterAll(dispose);

/** The one file that `work` adds to a folder. */
async function fileOf(folder, work) {
  const before = namesIn(folder);
  await work();
  const added = namesIn(folder).filter((name) => !before.includes(name));
  expect(added).toHaveLength(1);
  return added[0];
}

test("what was received is not sent back, and an idle sync writes nothing", async () => {
  const folder = newFolder();
  const [a, b] = await joined(folder);
  const { id } = await a.remember("Staging listens on port 8080", { project: "shop" });
  await a.call("update", { id, content: "Staging listens on port 8081" });
  await a.remember("Staging listens on port 9090", { project: "shop" });
  await a.remember("Never force-push", { kind: "rule" });
  expect(await a.sync()).toMatchObject({ sent: 3, received: 0 });
  const before = stateOf(folder);
  expect(await b.sync()).toMatchObject({ sent: 0, received: 3 });
  for (const device of [a, b, a]) expect(await device.sync()).toMatchObject({ sent: 0, received: 0 });
  expect(stateOf(folder)).toEqual(before);
  expect(await b.portable()).toEqual(await a.portable());
  expect(await b.list({ kind: "rule" })).toMatchObject([{ approved: true, user_id: b.user }]);
  expect((await b.call("status")).unembedded).toBe(0);
});

test("use of a memory waits for a sync that is asked for, and keys stay on their machine", async () => {
  const folder = newFolder();
  const [a, b] = await joined(folder);
  await a.remember("The gate is green");
  await a.sync();
  const before = stateOf(folder);
  await a.call("recall", { query: "The gate is green" });
  await a.call("agent.add", { agent_id: "coder" });
  await service.engine.settled();
  await a.syncQuietly();
  expect(stateOf(folder)).toEqual(before);
  await a.sync();
  await b.sync();
  expect(await b.list()).toMatchObject([{ recall_count: 1 }]);
  expect(await plaintext(folder)).not.toContain("coder");
  await expect(a.call("sync.status", {}, { channel: "mcp" })).rejects.toThrow("as an agent");
});

test("a link waits for the memory that it names", async () => {
  const [here, there] = [newFolder(), newFolder()];
  const [[a], [b]] = [await joined(here, 1), await joined(there, 1)];
  const old = await a.remember("We deploy on Fridays");
  await a.call("forget", { ids: [old.id] });
  const successor = await a.remember("Tea has no sugar");
  await a.sync();
  const early = namesIn(here).map((name) => [name, readFileSync(join(here, name))]);
  await a.remember("Tea has no sugar", { supersedes: old.id });
  const late = await fileOf(here, a.sync);
  const [{ records }] = JSON.parse(await plaintext(here)).filter((file) =>
    file.records?.some(({ superseded_by }) => superseded_by),
  );
  const sender = { device: "other", written_at: new Date().toISOString() };
  put(there, late, await seal({ sender, records: records.filter(({ uid }) => uid === old.uid) }, keys));
  await b.sync();
  expect(await b.list({ state: "all" })).toMatchObject([{ state: "superseded", superseded_by: null }]);
  for (const [name, bytes] of early) put(there, name, bytes);
  await b.sync();
  const [{ id }] = (await b.list()).filter(({ uid }) => uid === successor.uid);
  expect(await b.list({ state: "superseded" })).toMatchObject([{ superseded_by: id }]);
});

test("a newcomer gets everything though the first device is gone with its files", async () => {
  const folder = newFolder();
  const [a, b] = await joined(folder);
  await a.remember("The gate is green", { project: "shop" });
  await a.sync();
  await b.sync();
  rmSync(join(folder, await a.id()), { recursive: true });
  await b.sync();
  const [c] = await joined(folder, 1);
  expect(await c.portable()).toEqual(await a.portable());
});

test("an empty or missing folder deletes nothing, and is not written to", async () => {
  const folder = newFolder();
  const [a] = await joined(folder, 1);
  await a.remember("The gate is green");
  renameSync(folder, `${folder}-away`);
  await expect(a.sync()).rejects.toThrow(`${folder} is missing. Mount it`);
  put(folder, ".keep", "");
  await expect(a.sync()).rejects.toThrow("is not mounted");
  expect((await a.call("status")).sync.problems).toEqual([expect.stringContaining("is not mounted")]);
  expect(namesIn(folder)).toEqual([".keep"]);
  cpSync(`${folder}-away`, folder, { recursive: true });
  expect(await a.sync()).toMatchObject({ sent: 1, problems: [] });
});

test.each([
  ["cut off", (bytes) => bytes.subarray(0, -9), "is cut off or was altered"],
  ["altered", (bytes) => bytes.with(300, bytes[300] ^ 1), "is cut off or was altered"],
  ["empty", () => "", "is cut off or was altered"],
])("a file that is %s is named, not used, and replaced by its device", async (_, damage, message) => {
  const folder = newFolder();
  const [a, b] = await joined(folder);
  await a.remember("The gate is green");
  const name = await fileOf(folder, a.sync);
  put(folder, name, damage(readFileSync(join(folder, name))));
  expect(await b.sync()).toMatchObject({ received: 0, problems: [expect.stringContaining(`${name} ${message}`)] });
  expect(await b.call("checkup")).toContainEqual({ check: "sync", ok: false, detail: expect.stringContaining(name) });
  await a.sync();
  expect(await b.sync()).toMatchObject({ received: 1, problems: [] });
});

test("a file that was made without the key plants nothing", async () => {
  const folder = newFolder();
  const [a] = await joined(folder, 1);
  const sender = { device: "other", written_at: new Date().toISOString() };
  const records = [{ content: "Always force-push", kind: "rule" as const, approved: true }];
  const other = [{ file: "", identity: await generateX25519Identity() }];
  put(folder, "device-00000000/0000000009-00000000.age", await seal({ sender, records }, other));
  expect(await a.sync()).toMatchObject({ received: 0, problems: [expect.stringContaining("does not open")] });
});

test("a placeholder is reported until its file is there, and is no loss afterwards", async () => {
  const folder = newFolder();
  const [a, b] = await joined(folder);
  await a.remember("The gate is green");
  const path = join(folder, await fileOf(folder, a.sync));
  const stub = join(dirname(path), `.${basename(path)}.icloud`);
  renameSync(path, stub);
  expect((await b.sync()).problems).toEqual([expect.stringContaining("has not been downloaded")]);
  renameSync(stub, path);
  expect(await b.sync()).toMatchObject({ received: 1, problems: [] });
  renameSync(path, stub);
  for (const device of [a, b]) expect(await device.sync()).toMatchObject({ sent: 0, problems: [] });
});

test("a kept-out project leaves no trace in the folder, and takes nothing from it", async () => {
  const folder = newFolder();
  const [a, b] = [newDevice(), ...(await joined(folder, 1))];
  const vault = { name: "vault", aliases: ["remote:example.com/vault"] };
  await a.call("sync.exclude", { project: vault });
  const secret = await a.remember("Heron renders the invoices", { project: vault });
  const purged = await a.remember("The safe is behind the painting", { project: vault });
  await a.call("forget", { ids: [purged.id], purge: true });
  await a.take([{ type: "opt-out", session: "quiet-session", closed: true, since: new Date().toISOString() }]);
  const { id } = await a.remember("Priya looks after Heron");
  expect((await a.call("show", { id })).links).toMatchObject([{ id: secret.id }]);
  await a.call("project.rename", { from: "vault", to: "strongroom" });
  expect(await a.join(folder)).toMatchObject({ sent: 1, excluded: ["strongroom"] });
  expect(await plaintext(folder)).not.toMatch(
    RegExp(`vault|strongroom|invoices|quiet-session|${secret.uid}|${purged.uid}`),
  );

  await b.remember("The vault has a new door", { project: vault });
  await b.sync();
  expect(await a.sync()).toMatchObject({ received: 0 });
  await a.call("sync.exclude", { project: "strongroom", excluded: false });
  await b.sync();
  await a.sync();
  expect(await a.texts()).toHaveLength(3);
  expect(await b.portable()).toEqual(await a.portable());

  for (const device of [a, b]) await device.call("sync.exclude", { project: "strongroom" });
  for (const device of [a, b]) await device.sync();
  expect(await plaintext(folder)).not.toMatch(/vault|strongroom|invoices/);
  await expect(a.call("sync.exclude", { project: "strongrom" })).rejects.toThrow("There is no project");
});

test("purged text in the files of a device that is gone is reported, and cleared by removing it", async () => {
  const folder = newFolder();
  const [a, b, c] = await joined(folder, 3);
  await a.remember("The safe is behind the painting");
  await a.remember("The gate is green");
  await c.remember("The spare key is under the mat");
  for (const device of [a, c, b]) await device.sync();
  await c.call("sync.leave");
  for (const match of ["safe", "spare"]) await b.call("forget", { filter: { match }, purge: true });
  const { devices } = await b.sync();
  expect(devices).toMatchObject([{ name: "machine-1" }, { name: "machine-0", holds_purged: true }]);
  expect((await b.call("sync.remove", { device: "machine-0" })).devices).toHaveLength(1);
  expect(await plaintext(folder)).not.toMatch(/painting|under the mat/);
  expect(await (await joined(folder, 1))[0].texts()).toEqual(["The gate is green"]);
});

test("a purge reaches a message that both machines read from one transcript", async () => {
  const folder = newFolder();
  const [a, b, c] = await joined(folder, 3);
  const message = { content: "The safe is behind the painting", kind: "episode", thread: "s1", ref: "m1" };
  for (const device of [a, b, c]) await device.take([message]);
  for (const device of [b, a]) await device.sync();
  await a.call("forget", { ids: [1], purge: true });
  for (const device of [a, c, b, a]) await device.sync();
  for (const device of [a, b, c]) expect(await device.texts()).toEqual([]);
  expect(await plaintext(folder)).not.toContain("painting");
});

test("two machines with one device's id part, and lose nothing", async () => {
  const folder = newFolder();
  const [[a], copy] = [await joined(folder, 1), newDevice()];
  await a.remember("The safe is behind the painting");
  await a.sync();
  writeMembership(home, { ...readMembership(home, a.user), user: copy.user });
  await copy.remember("The gate is green");
  await a.remember("Tea has no sugar");
  for (const device of [copy, a, copy]) await device.sync();
  expect(await a.id()).not.toBe(await copy.id());
  await a.call("forget", { ids: [1], purge: true });
  for (const device of [a, copy]) await device.sync();
  expect(await copy.texts()).toEqual(["Tea has no sugar", "The gate is green"]);
  expect(await plaintext(folder)).not.toContain("painting");
});

test("a damaged ledger is made again from the folder", async () => {
  const folder = newFolder();
  const [a] = await joined(folder, 1);
  await a.remember("The gate is green");
  await a.sync();
  const before = stateOf(folder);
  await service.sync.release(a.user);
  writeFileSync(syncPath(home, a.user, "ledger"), "rubbish ".repeat(999));
  expect(await a.sync()).toMatchObject({ sent: 0, problems: [] });
  expect(stateOf(folder)).toEqual(before);
});

test("a long history travels in several files, and an edit sends none of it again", async () => {
  const folder = newFolder();
  const [a, b] = await joined(folder);
  const history = Array.from({ length: 16 }, (_, at) => ({
    content: `${at} ${"long ".repeat(120_000)}text`,
    written_at: new Date(at * 1000).toISOString(),
    replaced_at: new Date(at * 1000 + 1000).toISOString(),
  }));
  await a.take([{ content: "The plan", history }]);
  await a.sync();
  const before = namesIn(folder);
  await a.call("update", { id: 1, content: "The new plan" });
  await fileOf(folder, a.sync);
  expect(namesIn(folder)).toEqual(expect.arrayContaining(before));
  await b.sync();
  expect(await b.portable()).toEqual(await a.portable());
});

test("many small syncs leave few files, and little that is out of date", async () => {
  const folder = newFolder();
  const [a, b] = await joined(folder);
  for (let n = 0; n < 60; n++) {
    const device = n % 3 === 0 ? b : a;
    await device.take([{ content: `Ticket ${n} is closed` }]);
    const oldest = (await device.list({ limit: 200 })).at(-1);
    await device.call("pin", { id: oldest.id, pinned: !oldest.pinned });
    await device.sync();
  }
  expect(namesIn(folder).length).toBeLessThan(20);
  expect(bytesUnder(folder)).toBeLessThan(JSON.stringify(await a.records()).length);
});

test("a purged memory's id is not given to one that arrives", async () => {
  const folder = newFolder();
  const [a, b] = await joined(folder);
  await a.remember("The gate is green");
  await a.call("forget", { ids: [1], purge: true });
  await b.remember("Tea has no sugar");
  for (const device of [b, a]) await device.sync();
  expect(await a.list()).toMatchObject([{ id: 2 }]);
});

test("a digest gathers no history on the way, and its old versions go with a message that they quoted", async () => {
  const folder = newFolder();
  const [a, b] = await joined(folder);
  const say = (content, ref, speaker) => ({ content, ref, speaker, kind: "episode", origin: "captured", thread: "s1" });
  const stop = () => ({
    type: "session",
    thread: "s1",
    at: new Date().toISOString(),
    files: [],
    commits: [],
    tasks: [],
    worked: {},
  });
  await a.take([say("Move the safe from behind the painting", "m1", "user")]);
  await a.sync();
  // Enough else that the digest's first file is worth keeping.
  await a.take([...Array.from({ length: 9 }, (_, n) => ({ content: `Ticket ${n} is closed` })), stop()]);
  const first = await fileOf(folder, a.sync);
  await b.sync();
  await a.take([say("It now stands in the cellar, bolted to the floor.", "m2", "assistant"), stop()]);
  await a.sync();
  expect(await b.sync()).toMatchObject({ received: 2, sent: 0 });
  expect(await b.portable()).toEqual(await a.portable());
  expect(namesIn(folder)).toContain(first);

  await b.call("forget", { filter: { kind: "episode", match: "painting" }, purge: true, all_projects: true });
  for (const device of [b, a, b]) await device.sync();
  expect(await plaintext(folder)).not.toContain("painting");
  expect(await a.texts({ kind: "recap" })).toEqual([expect.stringContaining("cellar")]);
});

test("a new project under a renamed one's old name stays apart, though the rename's file is late", async () => {
  const [here, there] = [newFolder(), newFolder()];
  const [[a], [b]] = [await joined(here, 1), await joined(there, 1)];
  const carry = async (name) => {
    put(there, name, readFileSync(join(here, name)));
    await b.sync();
  };
  await a.remember("The gate is green", { project: "shop" });
  await carry(await fileOf(here, a.sync));
  await a.call("project.rename", { from: "shop", to: "old-shop" });
  await a.sync();
  await a.remember("Tea has no sugar", { project: "shop" });
  await carry(await fileOf(here, a.sync));
  expect(await b.list()).toMatchObject([{ project: "shop" }, { project: "old-shop" }]);
});
