import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { request } from "node:http";
import { join } from "node:path";
import { Client as ModernClient, StreamableHTTPClientTransport as ModernTransport } from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { Home, until } from "../support/home.ts";
import { daemonsOf, filesHolding } from "../support/system.ts";
import { newPerson, type Server, startServer } from "./server.ts";

const home = new Home();
let server: Server;

beforeAll(async () => {
  // The key of the shell that starts a server must not stand behind its requests.
  const { key } = await newPerson(home);
  server = await startServer(home, ["--allow-host", "Memory.example.com"], { env: { MEMORY_API_KEY: key } });
});
afterAll(async () => {
  await server.stop();
  await home.dispose();
});

const agentKeyOf = async (key: string, agent_id = "coder") =>
  (await server.send("/agents/register", { key, body: { agent_id } })).body.api_key;

describe("who gets in", () => {
  test("every documented route but health refuses a missing, wrong or revoked key", async () => {
    const { user, key } = await newPerson(home);
    await home.json(["user", "remove", user]);
    const { paths } = (await server.send("GET /openapi.json")).body;
    const routes = Object.entries(paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace("{id}", "1")}`),
    );
    expect(routes).toEqual(expect.arrayContaining(["POST /retrieve", "PUT /memories/1", "POST /v1/remember"]));
    for (const route of [...routes.filter((each) => each !== "GET /health"), "POST /mcp"]) {
      for (const given of [undefined, "ym_wrong", key]) {
        const { status, headers } = await server.send(route, { key: given });
        expect([route, status, headers.get("WWW-Authenticate")]).toEqual([route, 401, 'Bearer realm="memory"']);
      }
    }
    expect((await server.send("GET /health")).body).toEqual({ status: "ok" });
  });

  test("a foreign Host or Origin is refused, even with a key", async () => {
    const { key } = await newPerson(home);
    const statusWith = async (headers) => (await server.send("/v1/whoami", { key, headers })).status;
    expect(await statusWith({ Host: "evil.example" })).toBe(403);
    expect(await statusWith({ Host: "localhost.evil.example" })).toBe(403);
    for (const Origin of ["http://evil.example", "http://127.0.0.1:1", "null"]) {
      expect(await statusWith({ Origin })).toBe(403);
    }
    expect(await statusWith({ Origin: server.url })).toBe(200);
    expect(await statusWith({ Host: "memory.example.com", Origin: "https://memory.example.com" })).toBe(200);
  });

  test("what needs the machine or its keeper has no route", async () => {
    const { key } = await newPerson(home);
    for (const name of ["import", "export", "hook", "stop", "status", "user.add", "connection.add", "constructor"]) {
      expect((await server.send(`/v1/${name}`, { key })).status).toBe(404);
    }
  });

  test("only a person's key approves a rule or makes a key, whatever a request claims", async () => {
    const { key } = await newPerson(home);
    const agent = await agentKeyOf(key);
    const claims = { attended: true, approved: true, origin: "person", caller: { attended: true }, channel: "shell" };
    const content = "Always deploy from main";
    const body = { content, kind: "rule", ...claims };
    const stored = await server.send("/v1/remember?attended=true&agent=boss", { key: agent, body });
    expect(stored.body).toMatchObject({ approved: false, origin: "agent", agent_id: "coder" });

    const approval = { rules: [{ id: 1, content }], ...claims };
    expect((await server.send("/v1/approve", { key: agent, body: approval })).status).toBe(403);
    expect((await server.send("/v1/approve?agent=helper", { key, body: approval })).status).toBe(403);
    expect((await server.send("/agents/register", { key: agent, body: { agent_id: "sub" } })).status).toBe(403);
    expect((await server.send("/v1/approve", { key, body: approval })).body.approved).toBe(1);
    expect((await server.send("DELETE /memories/1", { key: agent })).status).toBe(403);
  });
});

describe("REST", () => {
  test("YourMemory's routes take its fields and give its replies", async () => {
    const { user, key } = await newPerson(home);
    const send = (route, body?) => server.send(route, { key, body });
    const fact = { userId: user.toUpperCase(), content: "Staging listens on port 8080", importance: 0.8 };
    const stored = await send("/memories", { ...fact, contextPaths: null });
    expect(stored.body).toMatchObject({ stored: 1, id: 1, action: "new", category: "fact" });
    expect((await send("/memories", { content: "What port is it?" })).status).toBe(422);
    expect((await send("/memories", { ...fact, userId: "somebody-else" })).status).toBe(403);

    const updated = await send("PUT /memories/1", { content: "Staging listens on port 9090" });
    expect(updated.body).toMatchObject({ updated: 1, id: 1, importance: 0.8 });
    const found = await send("/retrieve", { userId: user, query: "staging port", topK: 3 });
    expect(found.body).toMatchObject({ memoriesFound: 1, context: "[Facts]\nStaging listens on port 9090" });
    const listed = await send(`GET /memories?userId=${user}&limit=10&category=fact`);
    expect(listed.body).toMatchObject({ total: 1, memories: [{ id: 1, agent_id: "user" }] });
    expect((await send("DELETE /memories/1")).body).toEqual({ deleted: 1, id: 1 });
    expect((await send("DELETE /memories/7")).status).toBe(404);

    const agent = await agentKeyOf(key);
    expect((await send("GET /agents")).body.agents).toMatchObject([{ agent_id: "coder", revoked_at: null }]);
    await send("/agents/revoke", { agent_id: "coder", user_id: user });
    expect((await server.send("GET /memories", { key: agent })).status).toBe(401);
  });

  test("fields that mean nothing here are named in the reply, and the rest of the request is served", async () => {
    const { key } = await newPerson(home);
    const ignored = async (route, body?) => {
      const reply = await server.send(route, { key, body });
      expect([route, reply.status]).toEqual([route, 200]);
      return reply.body.ignored_fields;
    };
    const content = "We ship on Fridays";
    expect(await ignored("/v1/remember?projcet=shop", { content, tags: ["a"], team: false })).toEqual([
      "tags",
      "projcet",
    ]);
    expect(await ignored("/v1/forget", { filter: { kind: "note", tag: "a" }, dry_run: true })).toEqual(["filter.tag"]);
    expect(await ignored("/v1/approve", { rules: [{ id: 1, content, why: "x" }] })).toEqual(["rules.why"]);
    expect(await ignored("/retrieve?query=x", { query: "release", top_k: 3 })).toEqual(["top_k", "query"]);
    expect(await ignored("GET /memories?limit=1&project=shop&sort=new")).toEqual(["sort"]);
    expect(await ignored("PUT /memories/1?project=shop", { content, importance: "0.5", x: null })).toBeUndefined();
    expect(await ignored("/v1/recall?time_zone=UTC", { query: "release", k: 1 })).toBeUndefined();
  });

  test("an update is refused when the text is not the one that its sender expects", async () => {
    const { key } = await newPerson(home);
    await server.send("/v1/remember", { key, body: { content: "We ship on Fridays" } });
    const update = (expected_content) =>
      server.send("/v1/update", { key, body: { id: 1, content: "We ship on Mondays", expected_content } });
    expect(await update("We ship on Sundays")).toMatchObject({ status: 409, body: { error: { code: "conflict" } } });
    expect((await update("We ship on Fridays")).body.content).toBe("We ship on Mondays");
  });

  test("bad and oversized bodies are refused by name", async () => {
    const { key } = await newPerson(home);
    const failureOf = async (route, body?) => {
      const reply = await server.send(route, { key, body });
      return `${reply.status} ${reply.body.error.message}`;
    };
    expect(await failureOf("/memories", "{oops")).toMatch(/^400 The body is not JSON/);
    expect(await failureOf("/v1/recall", "[]")).toMatch(/^400 The body is not a JSON object/);
    expect(await failureOf("/v1/recall", { query: "x", k: 999 })).toMatch(/^400 .*limit of 200/);
    expect(await failureOf("GET /memories/99999999999999")).toMatch(/^404 There is no memory/);
    expect(await failureOf("GET /memories/abc")).toMatch(/^400 id must be/);
    expect(await failureOf("/memories", { content: "a ".repeat(600_000) })).toMatch(/^413 .*1 MB/);
    expect(await failureOf("/memories", { content: "a".repeat(4_000_001) })).toMatch(/^413 .*4 MB/);
    const body = new Blob([new Uint8Array(4_100_000)]).stream();
    const chunked = await fetch(`${server.url}/mcp`, {
      method: "POST",
      headers: { Authorization: `Bearer ${key}` },
      body,
    });
    expect(chunked.status).toBe(413);
  });

  test("a write with an Idempotency-Key is applied once, and its reply is given to no other key", async () => {
    const { key } = await newPerson(home);
    const [first, second] = [await agentKeyOf(key, "first"), await agentKeyOf(key, "second")];
    const headers = { "Idempotency-Key": "1" };
    const store = async (key, content) =>
      (await server.send("/v1/remember", { key, headers, body: { content, kind: "episode", visibility: "private" } }))
        .body;
    const reply = await store(first, "We spoke of lunch");
    expect(await store(first, "We spoke of lunch")).toEqual(reply);
    expect(await store(second, "We spoke of lunch")).toMatchObject({ id: 2, agent_id: "second" });
    expect(await store(first, "We spoke of tea")).toMatchObject({ id: 3, content: "We spoke of tea" });
  });

  test("adding an agent twice with one Idempotency-Key issues one key, which is stored nowhere", async () => {
    const { key } = await newPerson(home);
    const request = { key, headers: { "Idempotency-Key": "1" }, body: { agent_id: "coder" } };
    const { body } = await server.send("/v1/agent.add", request);
    expect((await server.send("/v1/agent.add", request)).body).toEqual(body);
    expect((await server.send("/v1/whoami", { key: body.api_key, body: {} })).body).toMatchObject({
      agent_id: "coder",
    });
    expect(filesHolding(home.path, body.api_key)).toEqual([]);
  });

  test("the log and the metrics count routes, and hold no text or key", async () => {
    const { user, key } = await newPerson(home);
    await server.send("/memories?project=zanzibar", { key, body: { content: "The launch is in Zanzibar" } });
    await server.send("/memories", { key, body: { content: "x", category: "zanzibar" } });
    await server.send("GET /zanzibar", { key });
    await until(() => server.log().includes(`other 404`) && server.log().split(user).length > 3);
    const metrics = (await server.send("GET /metrics", { key })).body;
    expect(metrics).toMatch(/^memory_http_requests_total{route="POST \/memories",status="200"} [1-9]/m);
    expect(metrics).toMatch(/^memory_http_request_duration_seconds_bucket{route="POST \/memories",le="\+Inf"} [1-9]/m);
    expect(metrics + server.log()).not.toMatch(/zanzibar|ym_/i);
  });
});

describe.each([
  ["1.x", () => new Client({ name: "claude-code", version: "9.0.0" }), StreamableHTTPClientTransport],
  [
    "2.x",
    () => new ModernClient({ name: "claude-code", version: "9.0.0" }, { versionNegotiation: { mode: "auto" } }),
    ModernTransport,
  ],
])("MCP with the %s client", (_, createClient, Transport) => {
  test("stores and recalls as an agent, even with a person's key", async () => {
    const { key } = await newPerson(home);
    await server.send("/memories", { key, body: { content: "My salary review is in May", visibility: "private" } });
    const client = createClient();
    const requestInit = { headers: { Authorization: `Bearer ${key}` } };
    await client.connect(new Transport(new URL(`${server.url}/mcp?project=shop`), { requestInit }));
    const call = async (name, given) => JSON.parse((await client.callTool({ name, arguments: given })).content[0].text);

    const content = "Always review the salary table's migrations";
    expect(await call("store_memory", { content, kind: "rule" })).toMatchObject({ id: 2, project: "shop" });
    const { memories } = await call("recall_memory", { query: "salary review" });
    expect(memories).toMatchObject([{ content, origin: "agent", approved: false }]);
    expect((await call("recall_memory", { query: "salary", limit: 1 })).ignored_fields).toEqual(["limit"]);
    expect((await call("store_memory", { content, scope: "team" })).error).toContain("?team=NAME");
    expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain("approve_memory");
    expect((await call("approve_memory", { id: 2, content })).error).toContain("There is no tool");
    await client.close();
  });
});

describe("starting and stopping", () => {
  test("a key over its rate is told how long to wait, and others go on", async () => {
    await using limited = await startServer(home, ["--rate-limit", "2"]);
    const [busy, calm] = [await newPerson(home), await newPerson(home)];
    const replies = await Promise.all([1, 2, 3].map(() => limited.send("/v1/whoami", busy)));
    const refused = replies.filter(({ status }) => status !== 200);
    expect(refused).toMatchObject([{ status: 429, body: { error: { code: "rate_limited" } } }]);
    expect(Number(refused[0].headers.get("Retry-After"))).toBeGreaterThan(0);
    expect((await limited.send("/v1/whoami", calm)).status).toBe(200);
    await limited.stop("SIGKILL");
  });

  test("plain HTTP beyond loopback, half a certificate and a taken port are refused", async () => {
    const refusalOf = async (...flags) => (await home.run(["serve", ...flags])).stderr;
    expect(await refusalOf("--host", "0.0.0.0")).toContain("--insecure-http");
    expect(await refusalOf("--tls-cert", "chain.pem")).toContain("--tls-key");
    expect(await refusalOf("--port", new URL(server.url).port)).toContain("the port is in use");
    const junk = home.write("junk.pem", "junk");
    expect(await refusalOf("--port", "0", "--tls-cert", junk, "--tls-key", junk)).toContain("in PEM");
  });

  test.skipIf(!Bun.which("openssl"))("it serves HTTPS with a certificate", async () => {
    const [cert, key] = ["cert.pem", "key.pem"].map((name) => join(home.dir, name));
    const making = "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
    Bun.spawnSync(["openssl", ...making.split(" "), "-out", cert, "-keyout", key]);
    await using secure = await startServer(home, ["--tls-cert", cert, "--tls-key", key]);
    expect(secure.url).toStartWith("https://");
    expect((await fetch(`${secure.url}/health`, { tls: { ca: await Bun.file(cert).text() } })).status).toBe(200);
    await secure.stop("SIGKILL");
  });

  test("SIGTERM lets a request in hand finish, and leaves no process behind", async () => {
    const { key } = await newPerson(home);
    const body = JSON.stringify({ content: "Said at the last moment" });
    const headers = { Authorization: `Bearer ${key}`, "Content-Length": body.length };
    const slow = request(`${server.url}/memories`, { method: "POST", headers });
    const status = new Promise((resolve, reject) =>
      slow.on("response", (r) => resolve(r.statusCode)).on("error", reject),
    );
    slow.write(body.slice(0, 5));
    await until(async () => (await server.send("GET /metrics", { key })).body.includes("in_flight 2"));

    const exited = server.stop();
    await until(() => server.log().includes("Finishing"));
    slow.end(body.slice(5));
    expect([await status, await exited]).toEqual([200, 0]);
    await until(() => daemonsOf(home).length === 0);
  });
});
