import { afterAll, expect, test } from "bun:test";
import { pathToFileURL } from "node:url";
import { Client as NewClient } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { ElicitRequestSchema, ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { COMMAND, Home } from "../support/home.ts";
import { openWindow } from "../support/mcp.ts";

const home = new Home();
afterAll(() => home.dispose());

const INITIALIZE = {
  jsonrpc: "2.0",
  id: 0,
  method: "initialize",
  params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "raw", version: "1" } },
};
const toolCall = (id, name, given) => ({
  jsonrpc: "2.0",
  id,
  method: "tools/call",
  params: { name, arguments: given },
});

test("three windows and the shell see each other's writes at once", async () => {
  const me = home.newUser();
  await using one = await openWindow(me);
  await using two = await openWindow(me);
  await using three = await openWindow(me);
  const windows = [one, two, three];
  const facts = ["The office plant is a ficus", "Invoices go out on the third", "The printer needs A3 paper"];
  await Promise.all(windows.map((window, at) => window.call("store_memory", { content: facts[at] })));
  for (const fact of facts) {
    for (const window of windows)
      expect((await window.call("recall_memory", { query: fact })).memories[0].content).toBe(fact);
    expect((await me.recall(fact))[0]).toBe(fact);
  }
});

test("the tools take YourMemory's arguments and return its fields", async () => {
  await using window = await openWindow(home);
  const user_id = " Alice ";
  const content = "The billing service keeps its invoices in PostgreSQL.";
  const stored = await window.call("store_memory", {
    user_id,
    content,
    importance: "1.7",
    category: "Fact",
    context_paths: ["db/schema.sql"],
  });
  expect(stored).toMatchObject({
    stored: 1,
    id: 1,
    content,
    category: "fact",
    importance: 1,
    agent_id: "user",
    visibility: "shared",
    action: "new",
    conflicts: [],
  });
  expect(await window.call("recall_memory", { user_id: "alice", query: "invoices database", top_k: 3 })).toMatchObject({
    memoriesFound: 1,
    context: `[Facts]\n${content}`,
    memories: [
      {
        id: 1,
        context_paths: '["db/schema.sql"]',
        strength: 1,
        similarity: expect.any(Number),
        bm25: expect.any(Number),
        score: expect.any(Number),
      },
    ],
  });
  expect(
    await window.call("update_memory", {
      user_id,
      memory_id: 1,
      new_content: "Invoices are kept in MySQL.",
      importance: 0.7,
    }),
  ).toMatchObject({ updated: 1, id: 1, importance: 0.7 });
  expect(await window.call("get_memory", { user_id, id: 1 })).toMatchObject({
    content: "Invoices are kept in MySQL.",
    history: [{ content }],
    neighbors: [],
  });
  expect(await window.call("forget_memory", { user_id, id: 1 })).toMatchObject({ forgotten: 1 });
  expect(await window.call("recall_memory", { user_id, query: "invoices" })).toEqual({
    memoriesFound: 0,
    context: "",
    memories: [],
  });
});

test.each([
  ["store_memory", { content: "x y", importance: "high" }, "0 to 1"],
  ["store_memory", { content: "x y", category: "hunch" }, "strategy"],
  ["store_memory", {}, "content is missing"],
  ["update_memory", { new_content: "x" }, "memory_id"],
  ["get_memory", { id: 404 }, "no memory 404"],
  ["recall_memory", { query: "x", api_key: "ym_wrong" }, "API key"],
  ["no_such_tool", {}, "recall_memory"],
])("a failure of %s sets isError, and its text is still JSON", async (name, given, message) => {
  await using window = await openWindow(home);
  expect(await window.call(name, given)).toEqual({ isError: true, error: expect.stringContaining(message) });
});

test("the handshake and the tool list need no store, and stay under 8,000 characters", async () => {
  await using window = await openWindow(home.with({ MEMORY_HOME: home.write("not-a-folder", "") }));
  const { tools } = await window.client.listTools();
  expect(tools.map((tool) => tool.name)).toEqual([
    "recall_memory",
    "store_memory",
    "update_memory",
    "get_memory",
    "forget_memory",
    "list_memories",
    "list_sessions",
    "get_session",
    "approve_memory",
  ]);
  expect(JSON.stringify(tools).length + window.client.getInstructions().length).toBeLessThan(8000);
  expect((await window.call("recall_memory", { query: "x" })).error).toContain("MEMORY_HOME");
});

test("the 2.x client is served too, by the bare command", async () => {
  const client = new NewClient({ name: "test", version: "1.0.0" });
  await client.connect(
    new StdioClientTransport({ command: COMMAND[0], args: COMMAND.slice(1), env: home.newUser().env, cwd: home.dir }),
  );
  const { content } = await client.callTool({
    name: "store_memory",
    arguments: { content: "The lift is out of order" },
  });
  await client.close();
  expect(JSON.parse(content[0].text)).toMatchObject({ stored: 1 });
});

test("the project comes from the client's roots, and private memories stay hidden", async () => {
  const me = home.newUser();
  const client = new Client({ name: "test", version: "1.0.0" }, { capabilities: { roots: {} } });
  client.setRequestHandler(ListRootsRequestSchema, () => ({
    roots: [{ uri: pathToFileURL(home.folder("garden")).href }],
  }));
  await using window = await openWindow(me, { client });
  expect(await window.call("store_memory", { content: "The roses are pruned in March" })).toMatchObject({
    project: "garden",
  });
  expect(await window.call("store_memory", { content: "I am left-handed", scope: "global" })).toMatchObject({
    project: null,
  });
  await me.json(["remember", "My salary review is in June", "--private"]);
  expect((await window.call("recall_memory", { query: "salary review" })).context).not.toContain("salary");
});

test("50 pipelined writes are all answered and applied, though stdin ends first", async () => {
  const me = home.newUser();
  await me.json(["remember", "The counter reads zero"]);
  const calls = Array.from({ length: 50 }, (_, i) =>
    i % 5 === 0
      ? toolCall(i + 1, "update_memory", { id: 1, new_content: `The counter reads ${i}` })
      : toolCall(i + 1, "store_memory", { content: `Ticket ${i} is about the login page` }),
  );
  const { code, stdout } = await me.run(["mcp"], {
    stdin: [INITIALIZE, ...calls].map((message) => JSON.stringify(message)).join("\n"),
  });
  const replies = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect({ code, answered: replies.filter((reply) => reply.result && !reply.result.isError).length }).toEqual({
    code: 0,
    answered: 51,
  });
  expect((await me.json(["list"])).total).toBe(41);
  expect((await me.json(["show", "1"])).history).toHaveLength(10);
});

test("a NUL, a lone surrogate, a BOM, CRLF and an emoji split across writes each get a reply, and reload", async () => {
  const me = home.newUser();
  const contents = ["before\0after the null", "half \ud83d of a pair", "the party 🎉 is on Friday"];
  const lines = [INITIALIZE, ...contents.map((content, at) => toolCall(at + 1, "store_memory", { content }))];
  const bytes = Buffer.from(`\uFEFF${lines.map((line) => `${JSON.stringify(line)}\r\n`).join("")}`);
  const split = bytes.indexOf("🎉") + 2;
  const server = Bun.spawn([...COMMAND, "mcp"], { env: me.env, cwd: me.dir, stdin: "pipe" });
  server.stdin.write(bytes.subarray(0, split));
  await server.stdin.flush();
  await Bun.sleep(500);
  server.stdin.write(bytes.subarray(split));
  await server.stdin.end();
  expect((await server.stdout.text()).trim().split("\n")).toHaveLength(4);
  await home.run(["stop"]);
  const stored = (await me.json(["list"])).memories.map((memory) => memory.content).sort();
  expect(stored).toEqual(["before\uFFFDafter the null", "half \uFFFD of a pair", "the party 🎉 is on Friday"]);
});

test("a memory recalled 1,000 times in a minute counts once, and wins no unrelated query", async () => {
  await using window = await openWindow(home.newUser());
  for (const content of ["Пароль от вайфая на холодильнике", "Счета оплачиваем по вторникам"])
    await window.call("store_memory", { content });
  for (let i = 0; i < 1000; i++) await window.call("recall_memory", { query: "пароль" });
  expect((await window.call("get_memory", { id: 1 })).recall_count).toBe(1);
  expect((await window.call("recall_memory", { query: "когда оплачиваем счета" })).memories[0].id).toBe(2);
});

test("only the person approves a rule, and an agent can then neither change, replace nor forget it", async () => {
  const me = home.newUser();
  const content = "Always squash before merging";
  await using plain = await openWindow(me);
  await plain.call("store_memory", { content, kind: "rule" });
  expect(await plain.call("approve_memory", { id: 1, content })).toMatchObject({
    isError: true,
    error: expect.stringContaining("memory review"),
  });

  const client = new Client({ name: "test", version: "1.0.0" }, { capabilities: { elicitation: {} } });
  const answers = ["decline", "accept"];
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => ({
    action: params.message.includes(content) ? answers.shift() : "cancel",
    content: {},
  }));
  await using asking = await openWindow(me, { client });
  expect((await asking.call("approve_memory", { id: 1 })).isError).toBe(true);
  expect(await asking.call("approve_memory", { id: 1 })).toMatchObject({ approved: 1 });

  expect((await plain.call("update_memory", { id: 1, new_content: "Never squash" })).isError).toBe(true);
  expect((await plain.call("forget_memory", { id: 1 })).isError).toBe(true);
  expect((await plain.call("store_memory", { content: "Rebase instead", supersedes: 1 })).isError).toBe(true);
  expect(await plain.call("store_memory", { content: "Never squash before merging", kind: "rule" })).toMatchObject({
    action: "new",
    conflicts: [{ id: 1 }],
  });
  expect(await me.json(["show", "1"])).toMatchObject({ content, approved: true, state: "active" });
});
