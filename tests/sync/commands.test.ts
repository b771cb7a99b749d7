import { afterAll, expect, test } from "bun:test";
import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { line } from "../clients/transcript-lines.ts";
import { PATIENT } from "../clients/window.ts";
import { Home, until } from "../support/home.ts";
import { filesHolding, filesUnder, git } from "../support/system.ts";
import { stateOf } from "./files.ts";
import { openWithAge } from "./with-age.ts";

const PASSPHRASE = "correct horse battery staple";
const env = { ...PATIENT, MEMORY_SYNC_PASSPHRASE: PASSPHRASE };
const [laptop, desktop] = [new Home(env), new Home({ ...env, MEMORY_USER: "another-login" })];
afterAll(() => Promise.all([laptop.dispose(), desktop.dispose()]));
const folder = join(laptop.dir, "carried");

function checkout(home, path) {
  const cwd = home.folder(path);
  git(cwd, "init", "-q");
  git(cwd, "remote", "add", "origin", "git@example.com:acme/zanzibar.git");
  return { cwd };
}
const [here, there] = [checkout(laptop, "code/zanzibar"), checkout(desktop, "elsewhere/clone")];

test("a second machine joins with the passphrase, and finds the project under another path", async () => {
  await laptop.json(["remember", "The quokka code is under the mat"], here);
  expect((await laptop.run(["sync"])).stderr).toContain("Sync is off. Run `memory sync init FOLDER`");
  expect((await laptop.run(["sync", "init", folder, "--name", "laptop"])).stdout).toMatch(/^Started .* sent 1 memory/);

  const before = stateOf(folder);
  const wrong = await desktop.run(["sync", "init", folder], { env: { MEMORY_SYNC_PASSPHRASE: "guess" } });
  expect(wrong).toMatchObject({ code: 1, stderr: expect.stringContaining("the passphrase is wrong") });
  expect(stateOf(folder)).toEqual(before);
  const typed = { keys: `${PASSPHRASE}\r`, env: { MEMORY_SYNC_PASSPHRASE: undefined } };
  expect((await desktop.onTerminal(["sync", "init", folder], typed)).screen).toContain("Received 1 memory");

  expect(await desktop.recall("where is the code?", ["--peek"], there)).toEqual(["The quokka code is under the mat"]);
  for (const command of [["status"], ["sync", "status"], ["doctor"]]) {
    expect((await desktop.run(command)).stdout).toMatch(/laptop \(device-\w+\), last seen \d{4}-/);
  }
});

test("the folder shows no word, and the key is in one file of the home, for its owner", () => {
  for (const word of ["quokka", "zanzibar", "laptop", "tester", "AGE-SECRET"]) {
    expect(filesHolding(folder, word)).toEqual([]);
    expect(filesUnder(folder).join().replaceAll(folder, "")).not.toContain(word);
  }
  expect(filesHolding(join(laptop.path, "snapshots"), "AGE-SECRET")).toEqual([]);
  const holders = filesHolding(join(laptop.path, "sync"), "AGE-SECRET");
  expect(holders.map((path) => statSync(path).mode & 0o777)).toEqual([0o600]);
  expect(filesHolding(join(laptop.path, "sync"), "quokka")).toEqual([]);
});

test("a write is sent by a daemon that leaves at once, and a session's start fetches it", async () => {
  await laptop.run(["stop"]);
  const before = stateOf(folder).join();
  await laptop.with({ MEMORY_IDLE_SECONDS: "0" }).json(["remember", "The gate is green"]);
  await until(() => stateOf(folder).join() !== before);
  const stdin = JSON.stringify({ session_id: "s1", cwd: there.cwd });
  await desktop.run(["hook", "session-start"], { stdin });
  await until(async () => (await desktop.json(["list", "--match", "gate"])).total === 1, 20_000);
});

test("a branch's handoff appears on the other machine", async () => {
  const transcript_path = laptop.write(
    "session.jsonl",
    [
      ["user", "The checkout times out when the cart has over 50 items"],
      ["assistant", "The price lookup ran once for each item in the cart. It is a single query now."],
    ]
      .map(([type, text]) => line(type, text, { sessionId: "s2", cwd: here.cwd, gitBranch: "fix/timeout" }))
      .join(""),
  );
  await laptop.run(["hook", "stop"], { stdin: JSON.stringify({ session_id: "s2", transcript_path, ...here }) });
  await until(async () => (await laptop.json(["list", "--kind", "recap"], here)).total === 1);
  for (const home of [laptop, desktop]) await home.json(["sync"]);
  git(there.cwd, "symbolic-ref", "HEAD", "refs/heads/fix/timeout");
  const { stdout } = await desktop.run(["hook", "session-start"], {
    stdin: JSON.stringify({ session_id: "s3", ...there }),
  });
  expect(stdout).toContain("It is a single query now.");
});

test("a store that is restored gets from the folder what its snapshots lack", async () => {
  await laptop.run(["stop"]);
  for (const part of ["db", "snapshots"]) rmSync(join(laptop.path, part), { recursive: true });
  await laptop.json(["sync"]);
  expect((await laptop.json(["list", "--all-projects", "--kind", "note"])).total).toBe(2);
});

test.skipIf(!Bun.which("age"))("`age` opens the files, and after a purge none holds the text", async () => {
  const opened = await openWithAge(folder, PASSPHRASE);
  expect(opened()).toContain("The quokka code is under the mat");
  await desktop.json(["forget", "--match", "quokka", "--purge", "--yes"], there);
  for (const home of [desktop, laptop]) await home.json(["sync"]);
  expect(opened()).not.toContain("quokka");
  expect(opened()).toContain("The gate is green");
  expect((await laptop.json(["list", "--all-projects", "--state", "all", "--kind", "note"])).total).toBe(1);
});

test("turning it off drops the key and keeps the memories", async () => {
  expect((await desktop.run(["sync", "off"])).stdout).toStartWith("Sync is off.");
  expect(filesHolding(join(desktop.path, "sync"), "AGE-SECRET")).toEqual([]);
  expect(await desktop.json(["status"])).toMatchObject({ sync: null });
  expect((await laptop.json(["sync"])).devices).toMatchObject([{ name: "laptop" }]);
  expect(await desktop.recall("the gate")).toContain("The gate is green");
});
