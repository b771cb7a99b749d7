import { afterAll, beforeAll, expect, test } from "bun:test";
import { chmodSync, rmSync } from "node:fs";
import { COMMANDS } from "../../cli/commands.ts";
import { COMMAND, Home } from "../support/home.ts";

const home = new Home();
beforeAll(() => home.json(["remember", "We deploy on Fridays"]));
afterAll(() => home.dispose());

test.each([
  [["remember", "  "], 2, "is empty"],
  [["remember", "x", "--importance", "high"], 2, "0 to 1"],
  [["remember", "x", "--importance", "1.5"], 2, "0 to 1"],
  [["remember", "x", "--category", "hunch"], 2, "strategy"],
  [["remember", "x", "--at", "2026-02-30"], 2, "not a date"],
  [["remember", "x y", "--supersedes", "99"], 1, "no memory 99"],
  [["remember", "x", "--global", "--project", "a"], 2, "cannot be used with"],
  [["recall", "x", "-k", "201"], 2, "200"],
  [["recall", "x".repeat(33_000)], 1, "32 kB"],
  [["recall", "x", "--project", "nowhere"], 1, "project list"],
  [["show", "99"], 1, "no memory 99"],
  [["show", "abc"], 2, "id"],
  [["update", "99999999999", "x"], 1, "no memory"],
  [["forget"], 2, "ids or a filter"],
  [["forget", "1", "99"], 1, "no memory 99"],
  [["forget", "1", "--purge"], 1, "--yes"],
  [["recal", "x"], 2, "recall"],
  [["list", "--api-key", "ym_wrong"], 1, "API key"],
])("bad input gets one clear message and harms nothing: %#", async (args, code, message) => {
  const [text, json] = await Promise.all([home.run(args), home.run([...args, "--json"])]);
  expect(text).toMatchObject({ code, stdout: "", stderr: expect.stringContaining(message) });
  expect(text.stderr.trim().split("\n")).toHaveLength(1);
  expect(JSON.parse(json.stdout)).toEqual({
    error: { code: expect.any(String), message: expect.stringContaining(message) },
  });
  expect((await home.json(["list"])).memories).toMatchObject([{ content: "We deploy on Fridays" }]);
});

test.each([1_000_001, 5_000_000])("a text of %d bytes is refused by the limit's name", async (size) => {
  expect(await home.run(["remember", "-"], { stdin: "a".repeat(size) })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("1 MB"),
  });
});

test("a home that is read-only, or is a file, is refused by name", async () => {
  const readOnly = home.folder("read-only");
  chmodSync(readOnly, 0o500);
  for (const path of [readOnly, home.write("a-file", "")]) {
    const { code, stderr } = await home.run(["remember", "x y"], { env: { MEMORY_HOME: path } });
    expect({ code, lines: stderr.trim().split("\n") }).toEqual({
      code: 1,
      lines: [expect.stringContaining(`Cannot use ${path}`)],
    });
  }
});

test("a flag beats the environment, which beats config.toml, and the working folder says nothing", async () => {
  const config = home.write(".memory/config.toml", 'user = "From-File"\n');
  const cwd = home.folder("app");
  home.write("app/.env", "MEMORY_USER=dotenv\nMEMORY_DATABASE_URL=postgres://localhost:1/x\n");
  const userOf = async (args, env) => (await home.json(["status", ...args], { cwd, env })).user;
  expect(await userOf([], { MEMORY_USER: undefined, DATABASE_URL: "postgres://localhost:1/x" })).toBe("from-file");
  expect(await userOf([], { MEMORY_USER: undefined, YOURMEMORY_USER: "old" })).toBe("old");
  expect(await userOf(["--user", "flag"], {})).toBe("flag");
  home.write(".memory/config.toml", 'forgetting = "sometimes"\n');
  expect((await home.run(["list"])).stderr).toContain("forgetting in");
  rmSync(config);
});

test("stored text cannot reach the terminal as control codes, and a pipe gets one record a line", async () => {
  const me = home.newUser();
  await me.json(["remember", "first line\nsecond \x1b]0;title\x07 line \u202eeno"]);
  expect((await me.run(["list"])).stdout).toMatch(
    /^1\tfirst line\\nsecond \\u001b\]0;title\\u0007 line \\u202eeno\t[^\n]*\n$/,
  );
  for (const args of [["list"], ["show", "1"]])
    expect((await me.onTerminal(args, { env: { NO_COLOR: "1" } })).screen).not.toContain("\x1b");
  expect((await me.onTerminal(["list"])).screen).toContain("\x1b[36m");
});

test("200 recalls with hits all exit with 0, also when the reader leaves early", async () => {
  const script =
    'set -o pipefail; for i in $(seq 50); do "$@" recall "release day" --fast >/dev/null && "$@" recall "deploy" --fast | head -c 1 || exit 1; done';
  const loops = [0, 1].map(() =>
    Bun.spawn(["bash", "-c", script, "-", ...COMMAND], { env: home.env, cwd: home.dir, stdout: "pipe" }),
  );
  expect(await Promise.all(loops.map((loop) => loop.stdout.text()))).toEqual(["1".repeat(50), "1".repeat(50)]);
  expect(await Promise.all(loops.map((loop) => loop.exited))).toEqual([0, 0]);
});

test("every command has help with an example, and no arguments on a terminal prints the list", async () => {
  for (const name of Object.keys(COMMANDS)) {
    expect(await home.run([name, "--help"])).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(new RegExp(`Usage: memory ${name}[\\s\\S]*Examples:`)),
    });
  }
  expect((await home.onTerminal([])).screen).toContain("remember");
});

test("bash completes commands and their flags", async () => {
  const { stdout: script } = await home.run(["completions", "bash"]);
  const complete = (words) =>
    Bun.spawnSync([
      "bash",
      "-c",
      `${script}\nCOMP_WORDS=(${words.join(" ")}); COMP_CWORD=${words.length - 1}; _memory; echo $COMPREPLY`,
    ])
      .stdout.toString()
      .trim();
  expect(complete(["memory", "reme"])).toBe("remember");
  expect(complete(["memory", "recall", "--as"])).toBe("--as-of");
});
