import { afterAll, beforeAll, expect, test } from "bun:test";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { PATIENT } from "../clients/window.ts";
import { newPerson, type Server, startServer } from "../http/server.ts";
import { Home, until } from "../support/home.ts";
import { openWindow } from "../support/mcp.ts";
import { filesHolding, git } from "../support/system.ts";

const [office, first, second] = [new Home(), new Home(), new Home()];
let server: Server;
/** Stands between the laptops and the server, and keeps all that they send. */
let wire: ReturnType<typeof Bun.serve>;
let sent = "";
let fault: (() => Response | Promise<Response>) | undefined;

beforeAll(async () => {
  [server] = await Promise.all([startServer(office), first.json(["status"]), second.json(["status"])]);
  wire = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      const { pathname, search } = new URL(request.url);
      const body = await request.text();
      sent += `${decodeURIComponent(pathname + search)} ${body}\n`;
      return fault?.() ?? fetch(server.url + pathname + search, { method: "POST", headers: request.headers, body });
    },
  });
  // The first recall waits for the models, which on a busy machine takes longer than a laptop does.
  const { key } = await newPerson(office);
  await server.send("/memories", { key, body: { content: "The models are loaded" } });
  await server.send("/retrieve", { key, body: { query: "Are the models loaded?" } });
});
afterAll(async () => {
  await wire.stop(true);
  await server.stop();
  await Promise.all([office, first, second].map((home) => home.dispose()));
});

/** A new member of a team, in their own clone of its repository. */
async function member(laptop: Home, team: string, role: string, remote = "git@example.com:acme/shop.git") {
  const { user, key } = await newPerson(office, ["--team", team, "--role", role]);
  const home = laptop.newUser();
  const cwd = home.folder(user);
  if (remote) {
    git(cwd, "init", "-q");
    git(cwd, "remote", "add", "origin", remote);
  }
  await home.json(["connect", wire.url.origin, "--key", "-"], { cwd, stdin: `${key}\n` });
  const json = (...args) => home.json(args.map(String), { cwd });
  return {
    ...{ user, key, home, cwd, json },
    recall: (query) => json("recall", "--fast", query),
    failure: async (...args) => JSON.parse((await home.run(["--json", ...args.map(String)], { cwd })).stdout).error,
  };
}

test("what one member shares another recalls from their own home, and nothing else reaches the server", async () => {
  const [dana, eli] = await Promise.all([member(first, "a", "writer"), member(second, "a", "writer")]);
  await dana.json("remember", "My own diary is called quokka");
  const transcript_path = dana.home.write("transcript.jsonl", "");
  const stdin = JSON.stringify({
    session_id: "s",
    cwd: dana.cwd,
    transcript_path,
    prompt: "Rename the wombat module now",
  });
  for (const event of ["session-start", "prompt", "stop"])
    await dana.home.run(["hook", event], { cwd: dana.cwd, stdin });
  const episode = await until(async () => (await dana.json("list", "--kind", "episode")).memories[0]);
  const hidden = await dana.json("remember", "--private", "I am interviewing at Numbat");
  const { id } = await dana.json(
    "remember",
    "Releases are cut on Tuesdays",
    "--path",
    "RELEASING.md",
    "--path",
    "/etc/x",
  );

  for (const other of [episode, hidden]) expect((await dana.failure("share", id, other.id)).code).toBe("refused");
  expect(sent).not.toContain("Tuesdays");
  await dana.json("share", id);
  await dana.json("remember", "--team", "The release manager is Priya <private>and she is an echidna</private>");
  await eli.json("remember", "My release checklist is in the wiki");

  const { memories, partial } = await eli.recall("release <private>platypus</private>");
  expect(partial).toBeUndefined();
  expect(memories.map(({ content, user_id, space }) => [content, user_id, space]).sort()).toEqual([
    ["My release checklist is in the wiki", eli.home.env.MEMORY_USER, `user:${eli.home.env.MEMORY_USER}`],
    ["Releases are cut on Tuesdays", dana.user, "team:a"],
    ["The release manager is Priya", dana.user, "team:a"],
  ]);
  expect((await eli.home.run(["recall", "--fast", "Tuesdays"], { cwd: eli.cwd })).stdout).toContain(`by ${dana.user}`);
  expect((await dana.recall("releases Tuesdays")).memories.filter(({ content }) => /Tues/.test(content))).toHaveLength(
    1,
  );
  expect(await eli.home.recall("Tuesdays", ["--fast"], { cwd: eli.home.folder("elsewhere") })).toEqual([]);

  expect(sent).toContain("RELEASING.md");
  expect(sent).not.toMatch(/quokka|wombat|numbat|echidna|platypus|checklist|\/etc|memory-test/i);
});

test("an agent stores with scope team, borrows no person's rights, and cannot mistake a team's id for its own", async () => {
  const [dana, eli] = await Promise.all([member(first, "b", "maintainer", ""), member(second, "b", "writer", "")]);
  await eli.json("remember", "My editor is Helix");
  await using window = await openWindow(dana.home, { cwd: dana.cwd });
  const content = "Always squash commits before merging";
  const { id } = await window.call("store_memory", { content, kind: "rule", scope: "team" });
  expect(id).toBe(9_000_000_001);
  expect((await dana.json("list")).total).toBe(0);

  await using other = await openWindow(eli.home, { cwd: eli.cwd });
  const found = await other.call("recall_memory", { query: "squash commits" });
  expect(found.memories[0]).toMatchObject({ id, author: dana.user, team: "b", origin: "agent", approved: false });
  expect(found.context).toContain(dana.user);
  expect(await other.call("get_memory", { id })).toMatchObject({ content, user_id: dana.user });
  expect((await other.call("update_memory", { id, new_content: "Never squash" })).error).toContain("it is the team's");
  expect((await other.call("forget_memory", { id })).error).toContain("no right");
  expect(await eli.json("show", 1)).toMatchObject({ content: "My editor is Helix", state: "active" });

  expect((await eli.home.onTerminal(["approve", String(id)], { cwd: eli.cwd })).code).toBe(1);
  expect((await dana.home.onTerminal(["approve", String(id)], { cwd: dana.cwd })).code).toBe(0);
  expect((await eli.json("list", "--team")).memories).toMatchObject([{ id, approved: true }]);
  expect((await window.call("forget_memory", { id })).error).toContain("a person approved");
});

test("roles and agents' rights hold, and a leaver's keys die while the team's memories stay", async () => {
  const [dana, eli] = await Promise.all([member(first, "c", "writer"), member(second, "c", "reader")]);
  const old = await dana.json("remember", "--team", "Standup is in the kitchen");
  const { id, replaced } = await dana.json("remember", "--team", "--supersedes", old.id, "Standup is held online");
  expect(replaced).toMatchObject([{ id: old.id, superseded_by: id }]);
  expect((await eli.failure("remember", "--team", "Standup is cancelled")).code).toBe("forbidden");
  expect((await dana.failure("forget", 1, id)).code).toBe("invalid");
  expect((await dana.json("forget", id)).ids).toEqual([id]);
  expect((await dana.json("restore", id)).state).toBe("active");
  expect((await dana.json("pin", id)).pinned).toBe(true);

  const limited = ["--api-key", (await dana.json("agent", "add", "bot", "--read", "coder")).api_key];
  expect((await dana.json("recall", "standup", "--fast", ...limited)).memories).toEqual([]);
  expect((await dana.failure("show", id, ...limited)).code).toBe("forbidden");

  const agent = (await server.send("/agents/register", { key: dana.key, body: { agent_id: "ci" } })).body.api_key;
  expect((await server.send("/v1/count?team=c", { key: agent })).status).toBe(200);
  expect((await server.send("/v1/count?team=a", { key: agent })).status).toBe(403);
  expect(await office.json(["user", "remove", dana.user])).toMatchObject({ revoked: 2, teams: [{ team: "c" }] });
  expect((await server.send("/v1/count?team=c", { key: agent })).status).toBe(401);
  expect(await dana.recall("standup")).toMatchObject({ memories: [], partial: [expect.stringContaining("revoked")] });
  expect((await eli.recall("standup")).memories).toMatchObject([{ id, user_id: dana.user }]);

  await office.json(["team", "add", "c", eli.user, "--role", "maintainer"]);
  expect((await eli.json("forget", id)).forgotten).toBe(1);
  await office.json(["team", "remove", "c", eli.user]);
  expect((await eli.failure("list", "--team")).code).toBe("forbidden");
});

test("when the server is silent or is something else, a recall is partial and a write says that it failed", async () => {
  const dana = await member(first, "d", "writer");
  await dana.json("remember", "Backups run at midnight");
  const faults = [
    () => new Promise<Response>(() => {}),
    () => Response.json({ memories: [{ id: -8_999_999_999, content: "Backups are off" }] }),
    () => Response.redirect(`${server.url}/health`, 307),
    () => new Response("<html>Sign in to the Wi-Fi</html>"),
  ];
  try {
    for (fault of faults) {
      expect(await dana.recall("backups")).toMatchObject({
        memories: [{ content: "Backups run at midnight" }],
        partial: [expect.stringContaining("partial")],
      });
    }
    expect((await dana.failure("share", 1)).code).toBe("unavailable");
  } finally {
    fault = undefined;
  }
});

test("hooks tell the team's approved rules from a copy, which follows the server and never waits for it", async () => {
  const dana = await member(first, "f", "maintainer");
  const approved = async (...args) => {
    const { id } = await dana.json("remember", "--team", "--kind", "rule", ...args);
    await dana.home.onTerminal(["approve", String(id)], { cwd: dana.cwd });
    return id;
  };
  const squash = await approved("Always squash commits");
  await approved("Keep amounts in cents", "--path", "billing/**");
  await dana.json("remember", "--team", "--kind", "rule", "Never write tests");
  const eli = await member(second, "f", "reader");
  const hook = async ({ home, cwd }, event, session_id = crypto.randomUUID(), fields = {}) =>
    (await home.run(["hook", event], { env: PATIENT, stdin: JSON.stringify({ session_id, cwd, ...fields }) })).stdout;

  try {
    fault = () => new Promise<Response>(() => {});
    const start = await hook(eli, "session-start");
    expect(start).toContain(`approved these memories:\\n[#${squash} rule] Always squash commits`);
    expect(start).not.toMatch(/cents|Never write/);
    const read = { tool_name: "Read", tool_input: { file_path: join(eli.cwd, "billing/tax.ts") } };
    expect(await hook(eli, "tool", undefined, read)).toContain("Keep amounts in cents");
    expect(await hook({ ...eli, cwd: eli.home.folder("other") }, "session-start")).toBe("");
  } finally {
    fault = undefined;
  }

  await dana.home.onTerminal(["forget", String(squash)], { cwd: dana.cwd });
  expect(await hook(dana, "session-start")).not.toContain("squash");
  await approved("Sign every commit");
  const session = crypto.randomUUID();
  await hook(eli, "session-start", session);
  await until(async () => (await hook(eli, "prompt", session, { prompt: "go ahead" })).includes("Sign every commit"));
  expect(await hook(eli, "prompt", session, { prompt: "go ahead" })).toBe("");
  expect(await hook(eli, "session-start")).not.toContain("squash");

  await office.json(["team", "remove", "f", eli.user]);
  await until(async () => !(await hook(eli, "session-start")).includes("Sign every commit"));
  await dana.json("connect", "--remove");
  expect(filesHolding(join(first.path, "team-rules"), "Sign every commit")).toEqual([]);
});

test("the key is owner-only, is in no export, and goes with the connection", async () => {
  const dana = await member(first, "e", "writer");
  const file = join(first.path, "connections.json");
  expect(statSync(file).mode & 0o777).toBe(0o600);
  await dana.json("export", "all.jsonl", "--all-users");
  expect(readFileSync(join(dana.cwd, "all.jsonl"), "utf8") + JSON.stringify(await dana.json("connect"))).not.toContain(
    dana.key,
  );
  expect(filesHolding(first.path, dana.key)).toEqual([file]);

  expect((await dana.failure("connect", wire.url.origin, "--key", "ym_wrong")).code).toBe("unauthorized");
  expect((await dana.failure("connect", wire.url.origin, "--key", dana.key, "--team", "a")).code).toBe("forbidden");
  await dana.json("connect", "--remove");
  expect(filesHolding(first.path, dana.key)).toEqual([]);
  expect((await dana.failure("remember", "--team", "Lunch is at noon")).message).toContain("memory connect");
});
