import { afterAll, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, readlinkSync, rmSync, statSync, symlinkSync } from "node:fs";
import { connect } from "node:net";
import { hostname } from "node:os";
import { join } from "node:path";
import { COMMAND, Home, until } from "../support/home.ts";
import { openWindow } from "../support/mcp.ts";
import { daemonsOf, isRunning, killDaemon } from "../support/system.ts";

const home = new Home();
afterAll(() => home.dispose());

/** Sends one request as a client of any version would. */
async function ask(request) {
  const socket = connect(join(home.path, "owner.sock"));
  const caller = { channel: "shell", user: "raw", ...request.caller };
  socket.write(`${JSON.stringify({ id: 1, version: "0.0.1", store: { backend: "auto" }, ...request, caller })}\n`);
  for await (const chunk of socket) {
    const reply = String(chunk)
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line))
      .find(({ id }) => id === 1);
    if (reply) return reply;
  }
}

test("twenty first runs at once, half through a symlink, make one daemon and twenty memories", async () => {
  const link = join(home.dir, "link");
  symlinkSync(home.folder(".memory"), link);
  const runs = Array.from({ length: 20 }, (_, i) =>
    home.json(["remember", `Ticket ${i} is about the login page`], { env: i % 2 ? { MEMORY_HOME: link } : {} }),
  );
  expect(new Set((await Promise.all(runs)).map((reply) => reply.id)).size).toBe(20);
  const { pid, memories } = await home.json(["status"]);
  expect(memories).toBe(20);
  expect(await until(() => daemonsOf(home).length === 1 && daemonsOf(home))).toEqual([pid]);
});

test.skipIf(process.platform !== "linux")(
  "the daemon has no TCP socket, nothing of its starter's, and owner-only files",
  async () => {
    await home.run(["stop"]);
    const marker = home.write("inherited", "");
    await home.run(["status"], { wrapper: ["bash", "-c", `exec "$@" 7<'${marker}'`, "-"], cwd: home.folder("work") });
    const { pid } = await home.json(["status"]);
    const open = readdirSync(`/proc/${pid}/fd`).flatMap((fd) =>
      existsSync(`/proc/${pid}/fd/${fd}`) ? readlinkSync(`/proc/${pid}/fd/${fd}`) : [],
    );
    const inodes = ["tcp", "tcp6", "udp"]
      .filter((table) => existsSync(`/proc/net/${table}`))
      .flatMap((table) =>
        readFileSync(`/proc/net/${table}`, "utf8")
          .split("\n")
          .map((line) => line.trim().split(/\s+/)[9]),
      );
    expect(
      open.filter((target) => target === marker || inodes.some((inode) => target === `socket:[${inode}]`)),
    ).toEqual([]);
    expect(readlinkSync(`/proc/${pid}/cwd`)).toBe("/");
    for (const path of ["", "owner.sock", "db"]) expect(statSync(join(home.path, path)).mode & 0o77).toBe(0);
  },
);

test("a suspended daemon is never replaced: its client gives up by name, and it serves again when resumed", async () => {
  const { pid } = await home.json(["status"]);
  process.kill(pid, "SIGSTOP");
  try {
    expect(await home.run(["list"])).toMatchObject({ code: 1, stderr: expect.stringContaining(`process ${pid}`) });
    expect(daemonsOf(home)).toEqual([pid]);
  } finally {
    process.kill(pid, "SIGCONT");
  }
  expect((await home.json(["status"])).pid).toBe(pid);
});

test("a dead daemon's note that names a live stranger neither blocks the store nor harms the stranger", async () => {
  await killDaemon(home);
  const stranger = Bun.spawn(["sleep", "300"]);
  home.write(".memory/owner.json", JSON.stringify({ pid: stranger.pid, host: hostname() }));
  expect((await home.json(["status"])).memories).toBe(20);
  await home.run(["stop"]);
  expect(isRunning(stranger.pid)).toBe(true);
  stranger.kill();
});

test("a lock held from another host is refused by name", async () => {
  await using taken = new Home();
  await taken.json(["status"]);
  taken.write(".memory/owner.json", JSON.stringify({ pid: 1, host: "other-laptop" }));
  rmSync(join(taken.path, "owner.sock"));
  expect(await taken.run(["list"])).toMatchObject({ code: 1, stderr: expect.stringContaining("other-laptop") });
  await killDaemon(taken);
  expect((await taken.json(["status"])).memories).toBe(0);
});

test("ten hooks at a dead daemon's endpoint restart it once, and exit quietly", async () => {
  await home.json(["status"]);
  await killDaemon(home);
  const stdin = JSON.stringify({
    session_id: "s",
    cwd: home.dir,
    hook_event_name: "UserPromptSubmit",
    prompt: "what about the login page",
  });
  const hooks = await Promise.all(Array.from({ length: 10 }, () => home.run(["hook", "prompt"], { stdin })));
  expect(hooks.map(({ code, stderr }) => ({ code, stderr }))).toEqual(Array(10).fill({ code: 0, stderr: "" }));
  const { pid } = await home.json(["status"]);
  expect(await until(() => daemonsOf(home).length === 1 && daemonsOf(home))).toEqual([pid]);
});

test("a request that is sent again, to a new daemon, is applied once and gets its first reply", async () => {
  const request = { operation: "remember", input: { content: "ok", kind: "episode" }, caller: { request_id: "once" } };
  const first = await ask(request);
  await killDaemon(home);
  await home.json(["status"]);
  expect(await ask(request)).toEqual(first);
  expect((await home.json(["list", "--user", "raw"])).total).toBe(1);
});

test("a daemon gives way to a newer client, and an open window carries on with the next", async () => {
  await using window = await openWindow(home.newUser());
  await window.call("store_memory", { content: "The lift is out of order" });
  const { pid } = await home.json(["status"]);
  expect(await ask({ version: "999.0.0", operation: "count", input: {} })).toEqual({ id: 1, leaving: true });
  expect((await window.call("recall_memory", { query: "lift" })).memoriesFound).toBe(1);
  expect((await home.json(["status"])).pid).not.toBe(pid);
});

test("a window with other store settings is refused by name, and its password is not repeated", async () => {
  const { code, stderr } = await home.run(["list"], {
    env: { MEMORY_DATABASE_URL: "postgres://me:hunter2@127.0.0.1:1/db" },
  });
  expect({ code, stderr }).toMatchObject({ code: 1, stderr: expect.stringContaining("MEMORY_DATABASE_URL") });
  expect(stderr).not.toContain("hunter2");
});

test("fifty clients that come and go leave at most one daemon, which leaves when idle", async () => {
  await home.run(["stop"]);
  const brief = home.with({ MEMORY_IDLE_SECONDS: "2" });
  expect(await brief.run([])).toEqual({ code: 0, stdout: "", stderr: "" });
  for (let i = 0; i < 49; i += 7) {
    const windows = await Promise.all(Array.from({ length: 7 }, () => openWindow(brief)));
    await Promise.all(windows.map((window) => window.call("get_memory", { id: 1 })));
    for (const { pid } of windows) process.kill(pid, "SIGKILL");
  }
  await until(() => daemonsOf(home).length === 0);
  expect(existsSync(join(home.path, "owner.json"))).toBe(false);
});

test("a server whose client closes stdin exits", async () => {
  const server = Bun.spawn([...COMMAND, "mcp"], { env: home.env, stdin: "pipe" });
  await server.stdin.end();
  expect(await server.exited).toBe(0);
});

test("a daemon whose home is deleted leaves", async () => {
  const { pid } = await home.json(["status"]);
  await Bun.sleep(2000);
  rmSync(home.path, { recursive: true });
  expect(await until(() => !isRunning(pid))).toBe(true);
});
