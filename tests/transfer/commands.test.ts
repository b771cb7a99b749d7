import { afterAll, describe, expect, test } from "bun:test";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { openSqlite } from "../../platform/sqlite.ts";
import { COMMAND, Home } from "../support/home.ts";
import { fixture } from "./reading.ts";

const [laptop, desktop] = [new Home(), new Home()];
afterAll(() => Promise.all([laptop.dispose(), desktop.dispose()]));

const listed = async (home, ...flags) => (await home.json(["list", "--all-projects", ...flags])).memories;
const textsOf = async (home) => (await listed(home)).map(({ content }) => content).sort();
const snapshotOf = async (home, ...flags) => (await home.run(["export", "-", ...flags])).stdout;
const recordsIn = (snapshot) =>
  snapshot
    .trim()
    .split("\n")
    .slice(1, -1)
    .map((line) => JSON.parse(line));
const carry = async (from, to) => to.json(["import", "-", "--trust"], { stdin: await snapshotOf(from) });

describe("snapshots", () => {
  test("export, import into an empty home and export give equal records, under another login too", async () => {
    const [here, there] = [laptop.newUser(), desktop.newUser()];
    await here.import([{ content: "Never force-push", kind: "rule", origin: "person", approved: true }], ["--trust"]);
    await here.json(["import", fixture("plain.jsonl")]);
    await here.json(["remember", "Staging listens on port 8080"]);
    await here.json(["remember", "Staging now listens on port 9090"]);
    const edited = await here.json(["remember", "The gate is green", "--project", "house", "--pin", "--private"]);
    await here.json(["update", `${edited.id}`, "The gate is blue"]);
    const purged = await here.json(["remember", "The safe is behind the painting"]);
    await here.json(["forget", `${purged.id}`, "--purge", "--yes"]);

    const file = join(laptop.dir, "backup.jsonl.gz");
    expect(await here.json(["--export", file])).toMatchObject({ exported: 7, format: "snapshot" });
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(await there.json(["--import", file, "--trust"])).toMatchObject({ imported: 7, errors: [] });

    const first = gunzipSync(readFileSync(file)).toString();
    expect(new Set(recordsIn(first).map(({ type }) => type))).toEqual(
      new Set([undefined, "project", "activity", "tombstone", "links"]),
    );
    expect(first).not.toContain("painting");
    const renamed = first.replaceAll(here.env.MEMORY_USER, there.env.MEMORY_USER);
    expect(recordsIn(await snapshotOf(there))).toEqual(recordsIn(renamed));
    expect(await there.json(["import", file])).toMatchObject({ imported: 0, updated: 0, skipped: 7 });
  });

  test("two homes that exchange snapshots after edits and forgets on both converge", async () => {
    const on = (home, day) => home.with({ MEMORY_USER: "dana", MEMORY_NOW: `2026-06-0${day}T12:00:00Z` });
    const texts = ["The gate is green", "Rent is due on the first", "The spare key is with Ana", "Tea has no sugar"];
    await on(laptop, 1).import(texts.map((content) => ({ content })));
    await carry(on(laptop, 1), on(desktop, 1));

    await on(laptop, 2).json(["update", "1", "The gate is red"]);
    await on(desktop, 3).json(["update", "1", "The gate is blue"]);
    await on(laptop, 2).json(["forget", "2"]);
    await on(desktop, 3).json(["forget", "3", "--purge", "--yes"]);
    await on(laptop, 2).json(["remember", "The train leaves at nine"]);
    await on(desktop, 3).json(["remember", "Backups run on Sundays"]);

    const [here, there] = [on(laptop, 4), on(desktop, 4)];
    await carry(here, there);
    await carry(there, here);

    // Ids are short names within one store, and both gave 5 to their own new memory.
    const portable = async (home) =>
      recordsIn(await snapshotOf(home))
        .map(({ id: _, ...record }) => JSON.stringify(record))
        .sort();
    expect(await portable(here)).toEqual(await portable(there));
    expect(await textsOf(here)).toEqual([
      "Backups run on Sundays",
      "Tea has no sugar",
      "The gate is blue",
      "The train leaves at nine",
    ]);
    const gate = recordsIn(await snapshotOf(here)).find(({ content }) => content === "The gate is blue");
    expect(gate.history.map(({ content }) => content).sort()).toEqual(["The gate is green", "The gate is red"]);
    expect(await snapshotOf(here)).not.toContain("spare key");
  });

  test("a cut-off snapshot gets one message and exit 1, and nothing of it is stored", async () => {
    const [here, there] = [laptop.newUser(), laptop.newUser()];
    await here.json(["import", fixture("plain.jsonl")]);
    const cut = (await snapshotOf(here)).replace(/.*\n$/, "");
    expect(await there.run(["import", "-"], { stdin: cut })).toEqual({
      code: 1,
      stdout: "",
      stderr: expect.stringMatching(/^Cannot import stdin: the snapshot is cut off[^\n]+\n$/),
    });
    expect(await listed(there)).toEqual([]);
  });

  test("approvals are taken only with --trust or a yes on a terminal", async () => {
    const [home, asked] = [laptop.newUser(), laptop.newUser()];
    const file = home.write("rule.jsonl", '{"content": "Never force-push", "kind": "rule", "approved": true}');
    expect((await home.run(["import", file])).stderr).toContain("--trust");
    expect(await listed(home)).toMatchObject([{ approved: false }]);
    expect((await asked.onTerminal(["import", file], { keys: "y" })).screen).toContain("Is it your own");
    expect(await listed(asked)).toMatchObject([{ approved: true }]);
  });

  test("--all-users keeps each user's memories theirs", async () => {
    await laptop.with({ MEMORY_USER: "erin" }).import([{ content: "Erin rows on Mondays" }]);
    const stdin = await snapshotOf(laptop, "--all-users", "--match", "Erin rows");
    expect((await desktop.run(["import", "-"], { stdin })).stderr).toContain("memory list --user erin");
    expect(await textsOf(desktop.with({ MEMORY_USER: "erin" }))).toEqual(["Erin rows on Mondays"]);
  });
});

describe("import", () => {
  test("two objects on a line, a NUL, a lone surrogate, a BOM and CRLF load, and bad lines are named", async () => {
    const home = laptop.newUser();
    const lines = [
      '\uFEFF{"content": "First"}{"content": "Second"}',
      '{"content": "A NUL \\u0000 and a half \\ud83d"}',
      '{"content": "cut',
      '{"content": "Odd", "category": "gossip"}',
      `{"content": "${"x".repeat(1_000_001)}"}`,
      '{"content": "Last 😀"}',
    ];
    const { code, stdout } = await home.run(["import", "-", "--json"], { stdin: lines.join("\r\n") });
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      imported: 4,
      errors: [
        { line: 3, message: "line 3 is not JSON." },
        { line: 4, message: expect.stringContaining("category must be one of") },
        { line: 5, message: expect.stringContaining("limit of 1 MB") },
      ],
    });
    expect(await textsOf(home)).toEqual(["A NUL \uFFFD and a half \uFFFD", "First", "Last 😀", "Second"]);
  });

  test("a folder of every format previews, imports whole, and adds nothing the second time", async () => {
    const home = laptop.newUser();
    for (const name of [
      "basic-memory",
      "skillmem",
      "mcp-memory.jsonl",
      "mem0.json",
      "engram.json",
      "chatgpt.json",
      "lines.txt",
      "table.csv",
    ]) {
      const preview = await home.json(["import", fixture(name), "--dry-run"]);
      const { imported } = await home.json(["import", fixture(name)]);
      expect({ name, imported }).toEqual({ name, imported: preview.imported });
      expect(await home.json(["import", fixture(name)])).toMatchObject({ imported: 0, updated: 0 });
    }
    expect(await listed(home)).toHaveLength(27);
    expect((await home.recall("which languages does Dana know"))[0]).toBe("Dana (person): Speaks Portuguese");
  });

  test("YourMemory's owners, visibility and keys carry over", async () => {
    const key = "ym_made-up-key-for-this-test";
    const store = desktop.write("memories.db", gunzipSync(readFileSync(fixture("yourmemory/memories.db.gz"))));
    {
      using database = openSqlite(store);
      database.exec(
        `UPDATE agent_registrations SET api_key_hash = '${createHash("sha256").update(key).digest("hex")}'`,
      );
    }
    const { stdout, stderr } = await desktop.run(["import", store]);
    expect(stdout).toBe("Imported 12 memories (yourmemory).\n");
    expect(stderr).toMatch(/1 agent's key.*--trust.*alice gets 8 memories.*bob gets 4 memories/s);
    expect((await desktop.run(["list", "--api-key", key])).code).toBe(1);

    expect(await desktop.json(["import", store, "--trust"])).toMatchObject({ imported: 0, skipped: 12 });
    expect(await desktop.recall("release name", ["--api-key", key])).toContain("The draft release name is Blue Heron.");
    expect(await listed(desktop, "--user", "bob")).toHaveLength(4);
  });

  test("--project takes the memories that name none", async () => {
    const home = laptop.newUser();
    await home.import(
      [{ content: "Here" }, { content: "There", project: "other" }],
      ["--project", home.folder("garden")],
    );
    expect((await listed(home)).map(({ project }) => project).sort()).toEqual(["garden", "other"]);
  });

  test("one rule for two folders is two rules, and list, recall and show name each one's folder", async () => {
    const home = laptop.newUser();
    for (const folder of ["web", "api"]) home.write(`mono/${folder}/CLAUDE.md`, "- Use pnpm here, not npm");
    const args = ["import", home.folder("mono")];
    expect(await home.json(args)).toMatchObject({ imported: 2 });
    expect(await home.json(args)).toMatchObject({ imported: 0, skipped: 2 });
    for (const command of [["list"], ["recall", "pnpm"], ["show", "1"]]) {
      expect((await home.run(command)).stdout).toMatch(/api\/|web\//);
    }
  });

  test("a terminal shows a bar while a long import runs", async () => {
    const home = laptop.newUser();
    const file = home.write(
      "many.txt",
      Array.from({ length: 250 }, (_, day) => `On day ${day} the tide was high`).join("\n"),
    );
    const { screen } = await home.onTerminal(["import", file]);
    expect(screen).toMatch(/Importing [█░]{20} \d+% of 250 memories.*Imported 250 memories/s);
  });

  test.each([
    [["import", "missing.csv"], 1, "Cannot import missing.csv: no such file or folder. Check the path.\n"],
    [["import"], 2, "Cannot import: no file is named. Give a file, a folder, or - for stdin.\n"],
    [["import", "-", "--format", "docx"], 2, expect.stringContaining("no known format")],
    [["export", "missing/a.csv"], 1, "Cannot export to missing/a.csv: no such file or folder. Check the path.\n"],
  ])("%p is refused", async (args, code, stderr) => {
    expect(await laptop.run(args)).toEqual({ code, stdout: "", stderr });
  });
});

describe("export", () => {
  test.each(["csv", "md"])("to .%s imports again with its fields", async (extension) => {
    const [here, there] = [laptop.newUser(), laptop.newUser()];
    await here.import([
      { content: "=SUM(A1:A9)\n## <b>", importance: 0.9, project: "shop", context_paths: ["a;b.ts"], pinned: true },
    ]);
    const file = join(laptop.dir, `notes.${extension}`);
    await here.json(["export", file]);
    await there.json(["import", file]);
    const [{ user_id: _user, space: _space, strength: _strength, ...memory }] = await listed(here);
    expect(await listed(there)).toMatchObject([memory]);
    expect(await here.json(["import", file])).toMatchObject({ imported: 0, updated: 0 });
  });

  test("with a filter that fails leaves no file", async () => {
    const file = join(laptop.dir, "none.jsonl");
    expect((await laptop.run(["export", file, "--project", "nowhere"])).code).toBe(1);
    expect(existsSync(file)).toBe(false);
  });

  test("to a reader that has left is quiet", async () => {
    const pipe = Bun.spawn(["bash", "-o", "pipefail", "-c", '"$@" export - --all-users | true', "bash", ...COMMAND], {
      env: laptop.env,
      stderr: "pipe",
    });
    expect([await pipe.stderr.text(), await pipe.exited]).toEqual(["", 0]);
  });
});
