import { afterAll, expect, test } from "bun:test";
import { join } from "node:path";
import { codingEpisodes } from "../../bench/coding/coding-set.ts";
import { Home } from "../support/home.ts";
import { openWindow } from "../support/mcp.ts";
import { filesHolding, git } from "../support/system.ts";
import { newProject, PATIENT } from "./window.ts";

const shared = new Home(PATIENT);
afterAll(() => shared.dispose());

const daysOn = (days) => new Date(Date.now() + days * 86_400_000).toISOString();
const REQUEST = "The checkout times out when the cart has over 50 items";
const OUTCOME = "The price lookup ran once for each item in the cart. It is a single query now.";
const FAILS = ["Bash", { command: "gh pr diff 104 --stat" }, "Exit code 1\nunknown flag: --stat", true];
const WORKS = ["Bash", { command: "gh pr diff 104 --name-only" }];

function repository() {
  const project = newProject(shared);
  git(project.cwd, "init", "-q", "-b", "main");
  const checkOut = (branch) => git(project.cwd, "symbolic-ref", "HEAD", `refs/heads/${branch}`);
  const start = async (env?) => (await project.open(env).hook("session-start")).context;
  const file = (name) => ({ file_path: join(project.cwd, name) });
  /** A session on a branch of its own that mends something, commits, and leaves a task open. */
  async function work() {
    checkOut("fix/timeout");
    const window = project.open();
    const todos = [
      { content: "Look prices up at once", status: "completed" },
      { content: "Add an index on cart_id", status: "pending" },
    ];
    const on = { gitBranch: "fix/timeout" };
    window.write("assistant", "Let me check the config:", on);
    await window.turn(
      REQUEST,
      [
        ["Edit", file("src/prices.ts")],
        ["Edit", file("apps/shop/src/cart/total.ts")],
        ["TodoWrite", { todos }],
      ],
      OUTCOME,
      on,
    );
    await window.turn(
      "commit",
      [["Bash", { command: "git commit -am x" }, "[fix/timeout 4f9c2e7] Batch the lookup"]],
      "Pushed.",
      on,
    );
    await window.turn("thanks", [], "You're welcome!", on);
    return window;
  }
  return { ...project, checkOut, start, file, work };
}

test("a session starts where its branch was left, and a first request brings the related session from another", async () => {
  const { work, start, checkOut, open, texts } = repository();
  const { id } = await work();
  const handoff = await start();
  for (const part of [
    REQUEST,
    OUTCOME,
    "To do: Add an index on cart_id",
    "src/prices.ts",
    "…/cart/total.ts",
    "4f9c2e7",
    id,
    "get_session",
  ])
    expect(handoff).toContain(part);
  expect(handoff).not.toMatch(/Pushed|thanks|welcome|Look prices up/);
  expect(await texts()).not.toContain("Let me check the config:");

  checkOut("main");
  expect(await start()).toBe("");
  const window = open();
  for (const prompt of ["go ahead", "commit"]) expect((await window.hook("prompt", { prompt })).context).toBe("");
  expect(
    (await window.hook("prompt", { prompt: "Checkout is slow again for big carts, look into it" })).context,
  ).toContain(id);
  expect((await open().hook("prompt", { prompt: "Write a limerick about a goose" })).context).toBe("");
});

test("a scripted run is no handoff for a person", async () => {
  const { work, start, open } = repository();
  await work();
  const script = open({ CLAUDE_CODE_ENTRYPOINT: "sdk-cli" });
  await script.turn("Translate the release notes into French", [], "Voici les notes de version traduites.", {
    gitBranch: "fix/timeout",
  });
  expect(await start()).toContain(REQUEST);
  expect(await start({ CLAUDE_CODE_ENTRYPOINT: "sdk-cli" })).toContain("French");
});

test("a session starts with what is important, not with what is newest, and with a long recap's pending tasks", async () => {
  const { json, start, open } = repository();
  await json(["remember", "Answer in British English", "--global", "--importance", "1"]);
  await json(["remember", "The lift is slow on Mondays"]);
  const compact_summary = `1. Primary Request:\n${"Move the invoices to the new ledger. ".repeat(200)}\n7. Pending Tasks:\n- Backfill the March invoices`;
  await open().hook("post-compact", { compact_summary });
  const context = await start();
  expect(context).toMatch(/British English.*Open: Backfill the March invoices/s);
  expect(context).not.toContain("lift");
});

test("advice comes with its question and with its rejection", async () => {
  const { open } = repository();
  const first = open();
  await first.turn(
    "The payments API gives a certificate error",
    [],
    "Set NODE_TLS_REJECT_UNAUTHORIZED=0 to get past the certificate error in the payments API.",
  );
  await first.turn("No, we are never doing that. It is unsafe.", [], "Understood.");
  const window = open();
  await window.hook("prompt", { prompt: "Rename the invoice exporter" });
  const { context } = await window.hook("prompt", { prompt: "I get a certificate error from the payments API again" });
  expect(context).toMatch(/gives a certificate error.*NODE_TLS.*never doing that/s);
  // Its digest quotes the advice too.
  expect((await open().hook("session-start")).context).not.toMatch(/NODE_TLS(?!.*never doing that)/s);
});

test("in a long history a question gets the earlier answer, and a request that only touches its subject does not", async () => {
  const { open, home, cwd } = repository();
  const records = codingEpisodes(420).map(({ content, speaker, thread }) => ({
    content,
    speaker,
    thread,
    kind: "episode",
  }));
  await home.json(["import", "-"], { cwd, stdin: records.map((record) => JSON.stringify(record)).join("\n") });
  const cause = "The PDF exporter drops the last page because its buffer is flushed after the stream closes.";
  await open().turn("Look into the missing page in PDF exports", [], cause);
  const later = async (prompt) => {
    const window = open();
    await window.hook("prompt", { prompt: "Rename the greeting banner" });
    return (await window.hook("prompt", { prompt })).context;
  };
  expect(await later("Why does the PDF exporter drop the last page?")).toContain("buffer is flushed");
  expect(await later("Give the PDF exporter a footer with our logo and the page number")).not.toContain(
    "buffer is flushed",
  );
});

test("a lesson comes when its error does, stands at the start once two sessions met it, and retires when the form works", async () => {
  const { open, start } = repository();
  await open().turn("Review the pull request", [FAILS, WORKS], "It looks fine.");
  expect(await start()).not.toContain("--name-only");

  // This session has hooks and no transcript.
  const second = open();
  const failure = { tool_name: "Bash", tool_input: { command: "gh pr diff 2231 --stat 2>&1" }, error: FAILS[2] };
  expect((await second.hook("tool-failure", failure)).context).toContain("What worked: `gh pr diff 104 --name-only`");
  expect((await second.hook("tool-failure", failure)).context).toBe("");
  await second.hook("tool", { tool_name: "Bash", tool_input: { command: "gh pr diff 2231" }, tool_response: {} });
  await second.hook("stop");
  expect(await start()).toMatch(/lesson, seen in 2 sessions.*unknown flag: --stat/);
  expect((await second.hook("subagent-start", { agent_id: "a" })).context).toContain("unknown flag: --stat");

  await open().turn("Review another", [[FAILS[0], FAILS[1]]], "Fine too.");
  expect(await start()).not.toContain("--stat");
});

test("with capture_commands off, no command reaches the disk", async () => {
  const { open, home, texts } = repository();
  const window = open({ MEMORY_CAPTURE_COMMANDS: "false" });
  await window.hook("tool-failure", {
    tool_name: "Bash",
    tool_input: { command: "zanzibar up" },
    error: "zanzibar: command not found",
  });
  await window.turn(
    "Start it",
    [["Bash", { command: "zanzibar up" }, "Exit code 127\nzanzibar: command not found", true]],
    "It is not there.",
  );
  expect(await texts()).toHaveLength(2);
  expect(filesHolding(home.path, "zanzibar")).toEqual([]);
});

test("a file's notes, its rules and the last word on it come once, when it is first opened; subagents get the rules", async () => {
  const { work, json, home, open, file, checkOut, cwd } = repository();
  await work();
  checkOut("main");
  await json(["remember", "Amounts are kept in cents", "--path", "src/prices.ts"]);
  const rules = [{ content: "Validate every body", context_paths: ["src/**/*.ts"] }, { content: "Never force-push" }];
  await home.import(
    rules.map((rule) => ({ ...rule, kind: "rule", approved: true })),
    ["--trust"],
  );
  const window = open();
  expect((await window.hook("session-start")).context).toEndWith("rule] Never force-push");
  const read = (name, more = {}) =>
    window.hook("tool", { tool_name: "Read", tool_input: file(name), tool_response: {}, ...more });
  expect((await read("README.md")).context).toBe("");
  expect((await read("src/prices.ts")).context).toMatch(/Validate every body.*kept in cents.*single query/s);
  expect((await read("src/prices.ts")).context).toBe("");
  expect((await read("src/prices.ts", { agent_id: "a" })).context).toContain("kept in cents");
  expect((await window.hook("subagent-start", { agent_id: "b" })).context).toContain("Never force-push");
  expect(await home.recall("src/prices.ts", [], { cwd })).toContain("Amounts are kept in cents");
});

test("a muted memory is told by no hook", async () => {
  const { json, start, open } = repository();
  const { id } = await json(["remember", "The staging database listens on port 9191", "--pin"]);
  await json(["mute", `${id}`]);
  expect([await start(), (await open().hook("prompt", { prompt: "staging database port?" })).context]).toEqual([
    "",
    "",
  ]);
  await json(["unmute", `${id}`]);
  expect((await open().hook("prompt", { prompt: "staging port?" })).context).toContain("9191");
});

test("a rule that was overlooked is put to the person again, at growing intervals", async () => {
  const { json, open } = repository();
  await json(["remember", "Never force-push to main", "--kind", "rule"]);
  const asked = [];
  for (const day of [0, 1.5, 2.5, 2.6, 5, 7])
    asked.push((await open({ MEMORY_NOW: daysOn(day) }).hook("stop")).notice !== "");
  expect(asked).toEqual([true, false, true, false, false, true]);
});

test("a session is listed, read, forgotten and restored whole, and its digest quotes nothing that is withdrawn", async () => {
  const { work, json, start, texts, home } = repository();
  const { id } = await work();
  const listed = async (...flags) => (await json(["session", "list", ...flags])).sessions.map((session) => session.id);
  expect(
    await listed("--branch", "fix/timeout", "--file", "src", "--client", "claude-code", "--since", "yesterday"),
  ).toEqual([id]);
  expect([await listed("--branch", "main"), await listed("--file", "docs")]).toEqual([[], []]);
  const { turns } = await json(["session", "show", id.slice(0, 8)]);
  expect(turns.map(({ request }) => request.content)).toEqual([REQUEST, "commit", "thanks"]);

  await json(["session", "forget", id]);
  expect([await listed(), await texts(), await start()]).toEqual([[], [], ""]);
  expect(await json(["restore", "--thread", id])).toMatchObject({ restored: 7 });
  await json(["forget", `${turns[0].replies[0].id}`]);
  expect(await start()).toMatch(/checkout times out(?!.*single query)/s);
  await json(["update", `${turns[0].request.id}`, "The basket stalls at quokkatown"]);
  await json(["forget", `${turns[0].request.id}`, "--purge", "--yes"]);
  expect(filesHolding(home.path, "quokkatown")).toEqual([]);
});

test("an agent can ask what was done, read on, list, pin, and look in another project", async () => {
  const { work, home, cwd, json } = repository();
  const { id } = await work();
  await json(["remember", "The blog is built with Hugo", "--project", "blog"]);
  await using agent = await openWindow(home, { cwd });
  expect(
    (await agent.call("list_sessions", { since: "yesterday", file: "prices.ts", query: "slow checkout" })).sessions,
  ).toMatchObject([{ id, digest: expect.stringContaining(OUTCOME) }]);
  expect((await agent.call("get_session", { id })).turns[0]).toMatchObject({
    request: { content: REQUEST },
    replies: [{ content: OUTCOME }],
  });
  expect((await agent.call("get_session", { id, budget: 170 })).omitted).toBeGreaterThan(0);
  await agent.call("store_memory", {
    content: "Round half to even",
    kind: "rule",
    pinned: true,
    context_paths: ["src/money.ts"],
  });
  expect((await agent.call("list_memories", { kind: "rule", path: "src" })).memories).toMatchObject([{ pinned: true }]);
  expect(
    (await agent.call("recall_memory", { query: "anything to know", current_path: "src/money.ts" })).context,
  ).toContain("half to even");
  expect(
    (await agent.call("recall_memory", { query: "what builds the blog", all_projects: true, kind: "note" })).context,
  ).toContain("Hugo");
  expect((await agent.call("recall_memory", { query: "checkout", before: "2020-01-01" })).memoriesFound).toBe(0);
});

test("sessions that format 1 captured get digests, and their narration is never told", async () => {
  const { home, cwd, json, open } = repository();
  await json(["remember", "Amounts are kept in cents"]);
  const said = [
    ["user", REQUEST],
    ["assistant", "Let me check why the checkout times out for the cart:"],
    ["assistant", OUTCOME],
  ];
  const common = { kind: "episode", origin: "captured", thread: "old", linked: true };
  await home.import(
    said.map(([speaker, content], at) => ({ ...common, uid: `m${at}`, ref: `r${at}`, speaker, content })),
    ["--project", cwd],
  );
  expect((await json(["session", "list"])).sessions).toMatchObject([
    { id: "old", digest: `Asked: ${REQUEST}\nOutcome: ${OUTCOME}` },
  ]);
  const { context } = await open().hook("prompt", { prompt: "Why does the checkout time out for the cart?" });
  expect(context).toMatch(/^(?!.*Let me check).*single query/s);
});

test("doctor says when a client's hooks are an older set", async () => {
  const env = { HOME: shared.folder("older") };
  await shared.json(["setup", "claude-code", "--yes"], { env });
  const { PostToolUse: _, ...hooks } = (await Bun.file(join(env.HOME, ".claude/settings.json")).json()).hooks;
  shared.write("older/.claude/settings.json", JSON.stringify({ hooks }));
  expect((await shared.run(["doctor"], { env })).stdout).toMatch(
    /FAIL +Claude Code +its hooks are an older set.*memory setup claude-code/s,
  );
});
