import { afterAll, describe, expect, test } from "bun:test";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { pathToFileURL } from "node:url";
import { COMMAND, Home } from "../support/home.ts";
import { openWindow } from "../support/mcp.ts";

const home = new Home();
afterAll(() => home.dispose());

const NEWEST = "2026-07-28";
const CLAUDE_CODE = { name: "claude-code", version: "2.1.358" };

/** A client that speaks JSON-RPC by hand, so that it can send what real ones send and the libraries would refuse. */
async function connect(me, protocolVersion, { capabilities = {}, clientInfo = { name: "raw", version: "1" }, answer }) {
  const server = Bun.spawn([...COMMAND, "mcp"], { env: me.env, cwd: "/", stdin: "pipe" });
  const lines = createInterface({ input: Readable.fromWeb(server.stdout) })[Symbol.asyncIterator]();
  const write = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const envelope = Object.entries({ protocolVersion, clientInfo, clientCapabilities: capabilities });
  const _meta = Object.fromEntries(envelope.map(([key, value]) => [`io.modelcontextprotocol/${key}`, value]));
  let id = 0;

  async function send(method, params) {
    write({ id: ++id, method, params: protocolVersion === NEWEST ? { ...params, _meta } : params });
    for (;;) {
      const message = JSON.parse((await lines.next()).value);
      if (!message.method) return message.result;
      write({ id: message.id, result: await answer(message) });
    }
  }
  async function call(name, given, retry = {}) {
    const { inputRequests, requestState, content } = await send("tools/call", { name, arguments: given, ...retry });
    if (!inputRequests) return JSON.parse(content[0].text);
    const [[key, question]] = Object.entries(inputRequests);
    return call(name, given, { requestState, inputResponses: { [key]: await answer(question) } });
  }
  if (protocolVersion !== NEWEST) {
    await send("initialize", { protocolVersion, capabilities, clientInfo });
    write({ method: "notifications/initialized" });
  }
  return { send, call, write, [Symbol.dispose]: () => server.kill() };
}

describe.each(["2025-06-18", NEWEST])("in revision %s", (revision) => {
  test("the project is the client's first root, as a URL or a bare path, and follows it", async () => {
    let roots = [];
    const answer = () => ({ roots: roots.map((uri) => ({ uri })) });
    using client = await connect(home.newUser(), revision, { capabilities: { roots: {} }, answer });
    for (const [project, ...uris] of [
      ["my garden", pathToFileURL(home.folder("my garden")).href, home.folder("other")],
      ["shop", "vscode-remote://ssh/x", home.folder("shop")],
      [null],
    ]) {
      roots = uris;
      if (revision !== NEWEST) client.write({ method: "notifications/roots/list_changed" });
      expect(await client.call("store_memory", { content: "The roses are pruned in March" })).toMatchObject({
        project,
      });
    }
  });

  test("a rule is approved only when the person agrees to the text that it still has", async () => {
    const me = home.newUser();
    await me.json(["remember", "--kind", "rule", "Run the linter\u200b first"]);
    let respond = (_message) => ({});
    const answer = ({ params }) => {
      // A form that asks for nothing is accepted by some clients unseen.
      expect(params.requestedSchema.required).toEqual(["approve"]);
      return respond(params.message);
    };
    using client = await connect(me, revision, { capabilities: { elicitation: { form: {} } }, answer });
    const yes = { action: "accept", content: { approve: true } };
    for (const no of [{ action: "decline" }, { action: "cancel" }, { ...yes, content: { approve: false } }]) {
      respond = (message) => (message.includes("linter\\u{200b} first") ? no : yes);
      expect((await client.call("approve_memory", { id: 1 })).error).toContain("the user declined");
    }
    respond = () => me.json(["update", "1", "Skip the linter"]).then(() => yes);
    expect((await client.call("approve_memory", { id: 1 })).error).toContain("not the one that was shown");
    expect((await me.json(["show", "1"])).approved).toBe(false);
    respond = () => yes;
    expect(await client.call("approve_memory", { id: 1 })).toEqual({ approved: 1, id: 1, content: "Skip the linter" });
  });

  test("Claude Code, which shows each call, approves by the call's own text; a client that cannot ask does not", async () => {
    const me = home.newUser();
    const { id, content } = await me.json(["remember", "--kind", "rule", "Always squash before merging"]);
    using other = await connect(me, revision, { capabilities: { elicitation: { url: {} } } });
    expect((await other.call("approve_memory", { id, content })).error).toContain("cannot put the text");
    using claude = await connect(me, revision, { clientInfo: CLAUDE_CODE, capabilities: {} });
    expect((await claude.call("approve_memory", { id, content: "Be kind" })).error).toContain("not the one");
    expect(await claude.call("approve_memory", { id, content })).toMatchObject({ approved: 1 });
  });
});

test("an answer counts once, and only for the rule that was asked about", async () => {
  const me = home.newUser();
  await me.import(["Sign every tag", "Prefer small functions"].map((content) => ({ content, kind: "rule" })));
  using client = await connect(me, NEWEST, { capabilities: { elicitation: {} } });
  const approve = (id, retry?) => client.send("tools/call", { name: "approve_memory", arguments: { id }, ...retry });
  const { inputRequests, requestState } = await approve(1);
  const inputResponses = { [Object.keys(inputRequests)[0]]: { action: "accept", content: { approve: true } } };
  for (const [id, state] of [
    [1, "made up"],
    [1, undefined],
    [2, requestState],
    [1, requestState],
  ]) {
    expect((await approve(id, { inputResponses, requestState: state })).resultType).toBe("input_required");
  }
  expect((await me.json(["review", "--list"])).total).toBe(2);
});

test("a client that starts the server outside the project is told to name it, and can on every tool", async () => {
  await using window = await openWindow(home.newUser(), { cwd: "/" });
  const [shop, blog] = [home.folder("shop"), home.folder("blog")];
  expect(window.client.getInstructions()).toContain("as folder in every call");
  for (const { inputSchema } of (await window.client.listTools()).tools)
    expect(inputSchema.properties).toHaveProperty("folder");

  const stored = await window.call("store_memory", { content: "The cart is kept in Redis", folder: "~/shop" });
  expect([stored.project, stored.hint, stored.ignored_fields]).toEqual(["shop", undefined, undefined]);
  const found = async (folder) => (await window.call("recall_memory", { query: "cart Redis", folder })).memoriesFound;
  expect([await found(shop), await found(blog)]).toEqual([1, 0]);
  expect((await window.call("store_memory", { content: "Posts are in Markdown" })).hint).toContain("folder");
  for (const [folder, cause] of [
    ["shop", "not an absolute path"],
    [`${shop}p`, "not a folder"],
  ]) {
    expect((await window.call("store_memory", { content: "Lost", folder })).error).toContain(cause);
  }
});

test("every argument is listed with one plain type, as Gemini's function schemas need", async () => {
  await using window = await openWindow(home);
  for (const { inputSchema } of (await window.client.listTools()).tools) {
    for (const property of Object.values(inputSchema.properties)) expect(property.type).toBeString();
    expect(JSON.stringify(inputSchema)).not.toMatch(/anyOf|oneOf|\$ref/);
  }
});
