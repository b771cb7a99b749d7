import { afterAll, expect, test } from "bun:test";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import { saveText } from "../../transfer/save.ts";
import { readSnapshotFile, writeSnapshot } from "../../transfer/snapshot.ts";
import { read, workFolder } from "./reading.ts";

const work = workFolder();
afterAll(work.remove);

const records = [
  { content: "Mine", user_id: "dana" },
  { content: "A colleague's 😀", user_id: "bob" },
];
const snapshotOf = async (header) => (await Array.fromAsync(writeSnapshot(records, header))).join("");
const snapshot = await snapshotOf({ user: "dana" });

test("a snapshot that is cut anywhere, plain or gzipped, is refused", async () => {
  for (const whole of [Buffer.from(snapshot.trimEnd()), gzipSync(snapshot)]) {
    for (let length = 2; length < whole.length; length += 3) {
      await expect(read(work.save("a", whole.subarray(0, length)))).rejects.toThrow("cut off");
    }
  }
});

test.each([
  ["checksum does not match", snapshot.replace("Mine", "Mint")],
  ["checksum does not match", snapshot.replace('"user":"dana"', '"user":"bob"')],
  ["holds 1 records, not 2", snapshot.replace(/.*Mine.*\n/, "")],
  ["goes on after its checksum", `${snapshot}{"content":"More"}\n`],
  ["version 3 snapshot", snapshot.replace('"version":2', '"version":3')],
])("a changed snapshot is refused: %s", async (cause, changed) => {
  const path = work.save("a.jsonl", changed);
  await expect(read(path)).rejects.toThrow(cause);
  await expect(read(path, { format: "jsonl" })).rejects.toThrow(cause);
  await expect(Array.fromAsync(readSnapshotFile(path))).rejects.toThrow(cause);
});

test("without its first line, what is left of a snapshot imports, as the refusal says", async () => {
  const rest = snapshot.replace("Mine", "Mint").replace(/.*\n/, "");
  expect(await read(work.save("a.jsonl", rest))).toMatchObject({ texts: ["Mint", "A colleague's 😀"], errors: [] });
});

test("one user's snapshot becomes the importing user's, and every user's stays as it is", async () => {
  expect((await read(work.save("a", snapshot))).records).toEqual([{ content: "Mine" }, records[1]]);
  expect((await read(work.save("a", await snapshotOf({ all_users: true })))).records).toEqual(records);
});

test("a saved file is owner-only and gzipped by its name, and a failed save leaves the earlier one", async () => {
  const path = work.save("a.jsonl.gz", "earlier");
  await saveText(path, writeSnapshot(records, {}));
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(readFileSync(path).toString("hex", 0, 2)).toBe("1f8b");

  async function* failing() {
    yield "x".repeat(1_000_000);
    throw new Error("The owner left");
  }
  await expect(saveText(path, failing())).rejects.toThrow("The owner left");
  expect(await Array.fromAsync(readSnapshotFile(path), ({ record }) => record)).toEqual(records);
  expect(readdirSync(dirname(path))).toEqual(["a.jsonl.gz"]);
});

test("a snapshot of format 1 is read although a history made its line longer than the limit, and it packs too well", async () => {
  const history = Array.from({ length: 300 }, (_, at) => ({ content: `${at}`.padEnd(900_000, "x") }));
  const lines = writeSnapshot([{ uid: "plan", content: "The plan", history }], { version: 1, user: "dana" });
  const { records, errors } = await read(work.save("a.jsonl.gz", gzipSync((await Array.fromAsync(lines)).join(""))));
  expect(errors).toEqual([]);
  expect(records.flatMap((record) => record.history ?? record.revisions)).toHaveLength(300);
  expect(Math.max(...records.map((record) => (record.history ?? record.revisions).length))).toBeLessThan(10);
});
