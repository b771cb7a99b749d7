import { afterAll, expect, test } from "bun:test";
import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Home, ROOT, until } from "../support/home.ts";
import { isRunning } from "../support/system.ts";

const shared = new Home();
const scratch = shared.folder("tmp");
const home = shared.with({ TMPDIR: scratch });
afterAll(() => home.dispose());

/** An agent that answers with all that it was given after the instruction. */
const ECHO = ["--command", "tail -n +2"];
const WINDOW = ["eval", "window", "--language", "en", "--runs", "1"];
const at = (...names) => join(home.dir, ...names);
const inArm = (report, arm) => report.trials.filter((trial) => trial.arm === arm);
const leftovers = () => readdirSync(scratch).filter((name) => name.startsWith("memory-eval-"));

/** A memory that is one file of prompts. It needs no daemon, which keeps the tests of the harness quick. */
const DIARY = [
  "--memory",
  home.write(
    "diary.yaml",
    `hooks:
  SessionStart: [{ matcher: startup, hooks: [{ type: command, command: "echo Diary:; cat {state}/said || true" }] }]
  UserPromptSubmit: [{ hooks: [{ type: command, command: "cat >> {state}/said" }] }]`,
  ),
];

function serveModel(reply) {
  const requests = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      requests.push(await request.json());
      const message = reply(requests.at(-1));
      if (message instanceof Response) return message;
      return Response.json({ choices: [{ message }], usage: { prompt_tokens: 10, completion_tokens: 2 } });
    },
  });
  return {
    requests,
    flags: ["--endpoint", `${server.url}v1`, "--model", "m"],
    [Symbol.dispose]: () => server.stop(true),
  };
}

test("a fact crosses windows through the real hooks, in both languages, and only with memory", async () => {
  const report = await home.json(["eval", "window", "--runs", "1", ...ECHO]);
  expect(report.arms).toMatchObject({ control: { right: 0, graded: 10 }, memory: { right: 10, graded: 10 } });
  expect(report.groups.map(({ name }) => name)).toEqual(["English", "Russian"]);
  expect(report.paired).toMatchObject({ better: 10, worse: 0 });
  expect([existsSync(home.path), leftovers()]).toEqual([false, []]);
});

test("each planted fault is traced to its link, on a copy of the store, and compare sees the regression", async () => {
  const person = home.newUser().with({ MEMORY_NOW: "2026-03-01T12:00:00Z" });
  const cwd = home.folder("shop");
  await person.json(["remember", "The staging database listens on port 9191."], { cwd });
  await person.import([
    { content: "The blog is hosted on the machine osprey.", project: "blog" },
    ...["Mondays", "Tuesdays"].map((day) => ({ content: `One release train leaves on ${day}.` })),
    { content: "A hotfix, unlike a release, may go out on a Sunday." },
    {
      content: `The invoice printer is in the basement. ${"Lunch was discussed at length. ".repeat(60)} Its PIN holder is Okonkwo.`,
    },
    { content: "Never edit a migration that has been applied.", kind: "rule" },
    { content: "The office plant is a <script>alert(1)</script> fern." },
  ]);
  const questions = [
    { question: "Which port does the staging database use?", pattern: "port \\d{4}" },
    { question: "Who is our accountant?", expect: "Ferreira" },
    { question: "Which machine hosts the blog?", expect: "osprey" },
    { question: "When does a release train leave?", expect: "Sunday" },
    { question: "Where is the invoice printer?", expect: "Okonkwo" },
    { question: "May I edit an applied migration?", expect: "forbidden", evidence: "never edit" },
    { question: "What is the office plant?", expect: "Nephrolepis", evidence: "fern" },
  ];
  const file = home.write("questions.jsonl", questions.map((each) => JSON.stringify(each)).join("\n"));
  const exported = async () => (await person.run(["export", "-"])).stdout;
  const stored = await exported();

  const run = ["eval", "run", file, ...ECHO, "-k", "2"];
  const report = await person.json([...run, "--budget", "100", "--out", at("tight")], { cwd });
  expect(inArm(report, "memory").map(({ miss, outcome }) => miss?.stage ?? outcome)).toEqual([
    "right",
    "store",
    "results",
    "rank",
    "context",
    "trust",
    "model",
  ]);
  expect(report.hit_at_k).toEqual({ k: 2, hits: 4, total: 7 });
  const page = readFileSync(at("tight", "report.html"), "utf8");
  expect(page).toContain("&lt;script&gt;alert(1)");
  expect(page).not.toMatch(/<script|https?:/);

  const hooked = await person.json(["eval", "run", file, ...ECHO, "--via", "hooks", "--limit", "1", "--repeats", "2"], {
    cwd,
  });
  const [first, second] = inArm(hooked, "memory");
  expect([first.outcome, second.answer]).toEqual(["right", first.answer]);
  expect(await exported()).toBe(stored);

  await person.json([...run, "--out", at("roomy")], { cwd });
  const worse = await home.run(["eval", "compare", "roomy", "tight"]);
  expect([worse.code, worse.stdout]).toEqual([
    1,
    expect.stringContaining("- Where is the invoice printer? (100% → 0%)"),
  ]);
  expect((await home.run(["eval", "compare", "tight/report.json", "roomy"])).code).toBe(0);
});

test("a model gets no private memory, and a miss is laid to what happened on the way to that model", async () => {
  const person = home.newUser();
  await person.json(["remember", "--private", "My salary is 91000 a year."]);
  await person.import([
    { content: "The staging database listens on port 9191." },
    { content: "The billing service is deployed on Google Cloud." },
    { content: "Invoices are sent on Fridays." },
  ]);
  const file = home.write(
    "blame.yaml",
    `- { question: What is my salary?, expect: 91000 }
- { question: Which language is the billing service in?, expect: Go }
- { question: How many staging databases are there?, expect: 2 }
- { question: Which port does the staging database use?, expect: 9191 }
- { question: When are invoices sent?, expect: Friday }`,
  );
  const searches = { salary: "salary", language: "billing service", many: "staging database", invoices: "invoices" };
  using model = serveModel(({ tools, messages }) => {
    const query = Object.entries(searches).find(([word]) => messages[1].content.includes(word))?.[1];
    const called = { name: "mcp__memory__recall_memory", arguments: JSON.stringify({ query, budget: 50 }) };
    const isSearching = tools && query && messages.length === 2;
    return isSearching ? { role: "assistant", tool_calls: [{ id: "1", function: called }] } : { content: "No idea" };
  });
  const missesBy = async (via) =>
    inArm(await person.json(["eval", "run", file, "--via", via, ...model.flags]), "memory").map(({ miss }) => miss);

  const absent = { stage: "store" };
  const withheld = { stage: "results", detail: expect.stringContaining("it is private") };
  const unasked = { stage: "context", detail: expect.stringContaining("never searched") };
  expect(await missesBy("recall")).toMatchObject([withheld, absent, absent, { stage: "model" }, { stage: "model" }]);
  expect(await missesBy("tools")).toMatchObject([withheld, absent, absent, unasked, { stage: "model" }]);
  expect(JSON.stringify(model.requests)).not.toContain("91000");
});

test("five pairs are reported as seen, relative paths are found, and a finished run is not shown as a new one", async () => {
  const cwd = home.folder("my agents");
  home.write("my agents/bin/echo.sh", 'tail -n "$(cat "$1")"');
  home.write("my agents/from line.txt", "+2");
  const command = [...WINDOW, ...DIARY, "--command", "sh bin/echo.sh 'from line.txt'", "--out", "five"];
  const first = await home.run(command, { cwd });
  expect(first.stdout).toContain("5/5 right with memory and 0/5 without, but 5 pairs are too few to be sure.");
  const again = await home.run(command, { cwd });
  expect(again).toEqual({ code: 1, stdout: "", stderr: expect.stringContaining("holds the finished run") });
});

test("another MCP server is tested through a model's tool calls, and the control is offered none", async () => {
  const server = join(ROOT, "node_modules/@modelcontextprotocol/server-memory/dist/index.js");
  const graph = { command: process.execPath, args: [server], env: { MEMORY_FILE_PATH: "{state}/graph.jsonl" } };
  const entity = { type: "entity", name: "staging", entityType: "database", observations: ["It uses port 9191."] };
  home.write("graph/graph.jsonl", JSON.stringify(entity));
  const memory = home.write(
    "graph.json",
    JSON.stringify({ mcpServers: { graph }, copy: "graph", writing_tools: ["create_entities"] }),
  );
  const call = { id: "1", type: "function", function: { name: "mcp__graph__read_graph", arguments: "{}" } };
  using model = serveModel(({ tools, messages }) => {
    if (!tools) return { role: "assistant", content: "I don't know" };
    return messages.length === 2
      ? { role: "assistant", tool_calls: [call] }
      : { role: "assistant", content: messages[3].content };
  });

  const file = home.write("port.yaml", "- { question: Which port?, expect: 9191 }");
  const { arms } = await home.json(["eval", "run", file, "--memory", memory, ...model.flags]);
  expect(arms).toMatchObject({ control: { right: 0, input_tokens: 10 }, memory: { right: 1, input_tokens: 20 } });
  const [control, { tools, ...withMemory }] = model.requests;
  expect(withMemory).toEqual(control);
  expect(control.messages[0].content).toContain("I don't know");
  expect(tools.map((tool) => tool.function.name)).not.toContain("mcp__graph__create_entities");
});

test("an exhausted quota is an error and not a miss, stops the run, and is made up for on resuming", async () => {
  let quota = 8;
  using model = serveModel(({ messages }) =>
    quota-- > 0 ? { content: messages[0].content } : new Response("quota exceeded", { status: 429 }),
  );
  const command = ["--json", ...WINDOW, ...DIARY, ...model.flags, "--out", "quota"];
  const stopped = await home.run(command);
  expect([stopped.code, stopped.stderr]).toEqual([1, expect.stringContaining("answered 429: quota exceeded")]);
  expect(JSON.parse(stopped.stdout)).toMatchObject({
    unfinished: 6,
    arms: { control: { graded: 2, errors: 3 }, memory: { graded: 2, errors: 2, accuracy: 1 } },
  });

  appendFileSync(at("quota", "trials.jsonl"), '\n{"id":"cut sh');
  expect(await home.json([...command, "--dry-run"])).toMatchObject({ trials: 6, model_calls: 12 });
  quota = 12;
  expect(await home.json(command)).toMatchObject({ unfinished: 0, arms: { memory: { right: 5, errors: 0 } } });
  const other = await home.run([...command, "--seed", "another"]);
  expect([other.code, other.stdout]).toEqual([1, expect.stringContaining("other questions or settings")]);
});

test.each([
  [["--command", "echo out of luck >&2; exit 3"], "exited with 3: out of luck"],
  [["--command", "true"], "printed nothing"],
  [["--command", "sleep 600", "--timeout", "1"], "No answer in 1 s"],
  [["--claude", "./missing"], "is not installed"],
])("the agent %p fails with an error", async (agent, cause) => {
  const memory = home.write(
    "empty.json",
    JSON.stringify({
      hooks: { Stop: [{ hooks: [{ type: "command", command: "ls {state}" }] }] },
      copy: home.folder("none"),
    }),
  );
  const file = home.write("one.yaml", "- { question: Which port?, expect: 9191 }");
  const { code, stdout } = await home.run(["--json", "eval", "run", file, "--memory", memory, ...agent]);
  const { trials, misses } = JSON.parse(stdout);
  expect([code, ...trials.map(({ error }) => error)]).toEqual([1, ...Array(2).fill(expect.stringContaining(cause))]);
  expect(Math.max(...Object.values(misses))).toBe(0);
});

test("an interrupted run ends its agent, cleans up, and resumes", async () => {
  const hang = home.write("hang", "");
  const agent = `if [ -e ${hang} ] && [ $MEMORY_USER = store-2 ]; then echo $$ > ${hang}; sleep 600; fi; tail -n +2`;
  const command = [...WINDOW, ...DIARY, "--command", agent, "--out", "interrupted"];
  const child = home.spawn(command);
  const pid = await until(() => Number(readFileSync(hang, "utf8")));
  child.kill("SIGINT");
  expect([await child.exited, await child.stderr.text()]).toEqual([1, expect.stringContaining("--out interrupted")]);
  await until(() => !isRunning(pid));
  expect(leftovers()).toEqual([]);

  rmSync(hang);
  expect((await home.json([...command, "--dry-run"])).trials).toBe(7);
  expect((await home.json(command)).arms.memory.right).toBe(5);
});

test("a dry run shows Claude Code's two arms and the number of calls, and leaves nothing", async () => {
  const env = { MEMORY_DATABASE_URL: "postgres://127.0.0.1:1/real" };
  const { model_calls, commands } = await home.json(["eval", "window", "--dry-run", "--out", "dry"], { env });
  expect(model_calls).toBe(80);
  for (const [line] of [commands.control, commands.memory]) {
    expect(line).toStartWith(
      "ENABLE_TOOL_SEARCH=false CLAUDE_CODE_DISABLE_AUTO_MEMORY=1 CLAUDE_CODE_DISABLE_CLAUDE_MDS=1 claude -p ",
    );
    expect(line).toMatch(
      /--output-format stream-json --verbose --include-hook-events --no-session-persistence --setting-sources project --settings \S+ --strict-mcp-config --mcp-config \S+ --tools ''/,
    );
  }
  expect(commands.control.slice(1, 3)).toEqual([
    expect.stringMatching(/: {}$/),
    expect.stringMatching(/: {"mcpServers":{}}$/),
  ]);
  expect(commands.memory[1]).toContain("hook prompt");
  expect(commands.memory.join()).not.toContain("postgres");
  expect(existsSync(at("dry"))).toBe(false);
});

test("a window inherits no way to the person's real store", async () => {
  const env = { MEMORY_DATABASE_URL: "postgres://127.0.0.1:1/real", MEMORY_API_KEY: "real" };
  const { trials } = await home.json([...WINDOW, ...DIARY, "--command", "env | grep ^MEMORY_ | sort"], { env });
  expect(trials[0].answer).toMatch(/^MEMORY_HOME=\S+memory-eval-\S+\nMEMORY_USER=control$/);
});

test("init writes a starter that runs, and never overwrites", async () => {
  await home.json(["eval", "init"]);
  expect((await home.json(["eval", "run", "questions.yaml", "--dry-run"])).model_calls).toBe(24);
  expect(await home.run(["eval", "init"])).toMatchObject({ code: 1, stderr: expect.stringContaining("it exists") });
});

test.each([
  [["window", "--endpoint", "http://127.0.0.1:1"], 2, "--endpoint needs --model"],
  [["window", "--via", "recall"], 2, "nothing would store the fact"],
  [["window", "--runs", "0"], 2, "from 1 to 100"],
  [["window", ...ECHO, "--out", home.dir], 1, "it holds other files"],
  [["window", "--memory", home.write("real.json", '{"mcpServers":{"m":{"command":"m"}}}')], 1, "real store"],
  [["run", "nowhere.yaml"], 1, "there is no such file"],
  [["compare", "real.json", "real.json"], 1, "not a report"],
])("eval %p is refused", async (args, code, cause) => {
  expect(await home.run(["eval", ...args])).toMatchObject({ code, stderr: expect.stringContaining(cause) });
});
