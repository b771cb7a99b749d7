import { afterAll, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { COMMAND, Home, until } from "../support/home.ts";
import { daemonsOf } from "../support/system.ts";
import { newProject, PATIENT } from "./window.ts";

const shared = new Home(PATIENT);
afterAll(() => shared.dispose());

test.each([
  [["prompt"], ""],
  [["prompt"], "{torn"],
  [["stop"], "null"],
  [["stop"], '{"session_id": 7, "cwd": [], "transcript_path": "/", "last_assistant_message": {}}'],
  [["unknown-event", "--flag"], "{}"],
  [[], "{}"],
])("hook %j with input %j exits 0 and prints nothing", async (args, stdin) => {
  expect(await shared.run(["hook", ...args], { stdin })).toMatchObject({ code: 0, stdout: "" });
});

test("a home that cannot be used does not fail the client", async () => {
  const env = { MEMORY_HOME: shared.write("a-file", "") };
  expect(await shared.run(["hook", "prompt"], { stdin: '{"prompt": "hi"}', env })).toMatchObject({
    code: 0,
    stdout: "",
  });
});

test("a client that never closes stdin is not waited for", async () => {
  const env = { ...shared.env, MEMORY_HOOK_DEADLINE_MS: "200" };
  expect(await Bun.spawn([...COMMAND, "hook", "prompt"], { env, stdin: "pipe" }).exited).toBe(0);
});

test("when a session's start is answered too late, its first prompt brings the approved rules", async () => {
  const { home, open, json } = newProject(shared);
  await home.import([{ content: "Never force-push to main", kind: "rule", approved: true }], ["--trust"]);
  const { pid } = await json(["status"]);
  const window = open();
  process.kill(pid, "SIGSTOP");
  const start = await window
    .hook("session-start", {}, { MEMORY_HOOK_DEADLINE_MS: "" })
    .finally(() => process.kill(pid, "SIGCONT"));
  expect(start.context).toBe("");
  await json(["status"]);
  expect((await window.hook("prompt", { prompt: "Write a limerick" })).context).toContain("Never force-push");
  expect((await window.hook("prompt", { prompt: "And another" })).context).toBe("");
});

test("hooks leave a stuck daemon quietly, and its successor captures what they delivered", async () => {
  const { home, open, json, texts } = newProject(shared);
  const { pid } = await json(["status"]);
  process.kill(pid, "SIGSTOP");
  const stuck = await open({ MEMORY_HOOK_DEADLINE_MS: "" }).hook("prompt", { prompt: "The cache is Redis" });
  process.kill(pid, "SIGKILL");
  expect(stuck).toEqual({ context: "", notice: "" });

  await Promise.all(
    Array.from({ length: 10 }, (_, n) => open().hook("stop", { last_assistant_message: `Reply ${n}` })),
  );
  expect(await texts()).toHaveLength(11);
  const successor = JSON.parse(readFileSync(`${home.path}/owner.json`, "utf8")).pid;
  await until(() => String(daemonsOf(home)) === String(successor));
});
