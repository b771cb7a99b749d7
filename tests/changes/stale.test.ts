import { afterAll, expect, test } from "bun:test";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { newProject, PATIENT } from "../clients/window.ts";
import { Home } from "../support/home.ts";
import { openWindow } from "../support/mcp.ts";
import { git } from "../support/system.ts";

const shared = new Home(PATIENT);
afterAll(() => shared.dispose());

const daysOn = (days) => new Date(Date.now() + days * 86_400_000).toISOString();

test("the shell, MCP and the hooks give the update first, and mark the old note with its date", async () => {
  const { home, cwd, json, open } = newProject(shared);
  const [old, update] = ["Dana owns the billing service.", "Lee took over billing from Dana."];
  await json(["remember", old, "--at", "2026-03-01", "--pin"]);
  await json(["remember", update, "--at", "2026-03-08"]);
  const marked = /Lee took over.*(?=.*Dana owns)(?=.*2026-03-01).*probably outdated by #2 of 2026-03-08/s;
  expect((await home.run(["recall", "who owns billing?"], { cwd })).stdout).toMatch(marked);
  expect((await home.run(["conflicts"], { cwd })).stdout).toMatch(marked);
  expect((await open().hook("session-start")).context).toMatch(marked);
  await using window = await openWindow(home, { cwd });
  const recalled = await window.call("recall_memory", { query: "who owns billing?" });
  expect(recalled.context).toMatch(marked);
  expect(recalled.memories[1]).toMatchObject({ id: 1, outdated_by: 2, outdated_since: "2026-03-08" });

  expect((await home.run(["conflicts", "settle", "1"], { cwd })).code).toBe(2);
  await json(["conflicts", "settle", "1", "--keep", "newer"]);
  expect((await json(["list"])).memories).toMatchObject([{ content: update, pinned: true }]);
});

test("a memory fades when it expires, pinned or not, and a recall does not bring it back", async () => {
  const { home, cwd, json, open } = newProject(shared);
  const content = "There is a code freeze for the audit";
  await json(["remember", content, "--pin", "--expires", daysOn(2).slice(0, 10)]);
  expect((await open().hook("session-start")).context).toContain(`until ${daysOn(2).slice(0, 10)}`);
  const env = { MEMORY_NOW: daysOn(3) };
  const later = (args) => home.json(args, { cwd, env });
  expect((await open(env).hook("session-start")).context).toBe("");
  expect((await later(["recall", "code freeze"])).memories).toMatchObject([{ state: "faded" }]);
  expect((await later(["list"])).total).toBe(0);
  expect(await later(["restore", "1"])).toMatchObject({ state: "active", expires_at: null });
  await expect(json(["remember", content, "--expires", "2020-01-01"])).rejects.toThrow("Give a later date");
  await using window = await openWindow(home, { cwd });
  const stored = await window.call("store_memory", { content: "Kim is away", expires_at: "2999-01-01" });
  expect(stored.expires_at).toBe("2999-01-01T23:59:59.999Z");
});

test("a note says that its file is gone, and follows one that was moved", async () => {
  const { home, cwd, json, open } = newProject(shared);
  mkdirSync(join(cwd, "src"));
  for (const name of ["auth", "cart"]) writeFileSync(join(cwd, `src/${name}.ts`), `export const ${name} = 1;\n`);
  git(cwd, "init", "-q", "-b", "main");
  git(cwd, "add", ".");
  git(cwd, "commit", "-qm", "Start");
  const paths = ["src/auth.ts", "src/cart.ts", "src/*.sql"].flatMap((path) => ["--path", path]);
  await json(["remember", "Token refresh is in src/auth.ts", ...paths]);
  const recalled = async () => (await json(["recall", "token refresh"])).memories[0];
  expect((await recalled()).missing_paths).toEqual([]);

  git(cwd, "mv", "src/auth.ts", "src/login.ts");
  git(cwd, "rm", "-q", "src/cart.ts");
  git(cwd, "commit", "-qm", "Move");
  git(cwd, "mv", "src/login.ts", "src/session.ts");
  git(cwd, "commit", "-qm", "Move again");
  expect(await recalled()).toMatchObject({
    missing_paths: ["src/auth.ts", "src/cart.ts"],
    moved_paths: { "src/auth.ts": "src/session.ts" },
  });
  expect((await home.run(["recall", "token refresh"], { cwd })).stdout).toContain("src/cart.ts is gone");
  const reading = { tool_name: "Read", tool_input: { file_path: join(cwd, "src/session.ts") } };
  expect((await open().hook("tool", reading)).context).toContain("src/auth.ts is gone and is now src/session.ts");
});

test("a request to forget is not kept, and --about shows what it would take before it does", async () => {
  const { home, cwd, json, open, texts } = newProject(shared);
  const window = open();
  await json(["remember", "The deploy script needs the VPN"]);
  await json(["remember", "I have a job interview on Tuesday with Northwind"]);
  await window.turn("I am interviewing at Northwind next week.", [], "Good luck!");
  await window.turn("Forget what I said about interviewing at Northwind.", [], "I will not bring up Northwind again.");
  const asked = await home.run(["forget", "--about", "interviewing at Northwind"], { cwd });
  expect(asked).toMatchObject({ code: 1, stderr: expect.stringMatching(/job interview.*Forget 2 memories\?/s) });
  await json(["forget", "--about", "interviewing at Northwind", "--yes"]);
  expect(await texts()).toEqual(["The deploy script needs the VPN", "Good luck!"]);
  expect((await open().hook("prompt", { prompt: "What do you know about Northwind?" })).context).not.toContain("North");
  expect((await json(["forget", "--about", "sailing boats", "--yes"])).forgotten).toBe(0);
});

test("a lasting preference is offered as a rule, once", async () => {
  const { json, open } = newProject(shared);
  for (const window of [open(), open()]) {
    await window.turn("Install the dependencies", [], "I ran pip install -r requirements.txt.");
    await window.turn("no, we use uv here", [], "I ran uv sync.");
  }
  const { memories } = await json(["list", "--kind", "rule"]);
  expect(memories).toMatchObject([{ content: "we use uv here", approved: false }]);
  expect((await open().hook("stop")).notice).toMatch(/we use uv here.*approve/s);
});

test("a captured correction marks the note, and lasts as long as that does", async () => {
  const { home, cwd, json, open, stored } = newProject(shared);
  await json(["remember", "The orders database is on host db-east", "--importance", "0.8", "--at", daysOn(-1)]);
  const window = open();
  await window.turn("Connect to the orders database.", [], "Connecting to db-east.");
  await window.turn("No, that is out of date. It is db-west now.", [], "Connected.");
  await stored();
  // Only the days on which a project was used count towards fading.
  const days = Array.from({ length: 28 }, (_, day) => daysOn(day + 1).slice(0, 10));
  await home.import([{ type: "activity", project: (await json(["show", "1"])).project, days }]);
  const env = { MEMORY_NOW: daysOn(29) };
  const { memories } = await home.json(["maintain"], { cwd, env });
  expect(memories.map(({ content }) => content)).toContain("Connected.");
  const corrected = /It is db-west now.*probably outdated.*on host db-east/s;
  expect((await open(env).hook("session-start")).context).toMatch(corrected);
  expect(
    (await home.json(["recall", "which host is the orders database on?"], { cwd, env })).memories.slice(0, 2),
  ).toMatchObject([
    { content: "No, that is out of date. It is db-west now.", state: "active" },
    { id: 1, outdated_by: expect.any(Number) },
  ]);
});
