import { afterAll, beforeAll, expect, test } from "bun:test";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Home, until } from "../support/home.ts";
import { startDashboard } from "./dashboard.ts";

const home = new Home();
let dashboard: Awaited<ReturnType<typeof startDashboard>>;
let session: string;

const post = (path, body = {}, headers = {}, { origin } = dashboard) =>
  fetch(origin + path, { method: "POST", body: JSON.stringify(body), headers });
const asPage = (name, body, headers) => post(`/api/${name}`, body, { Authorization: `Bearer ${session}`, ...headers });

beforeAll(async () => {
  dashboard = await startDashboard(home, { onTerminal: false });
  for (const token of ["wrong", "", 5, [dashboard.token]]) expect((await post("/session", { token })).status).toBe(401);
  const response = await post("/session", { token: dashboard.token });
  expect(response.headers.has("Set-Cookie")).toBe(false);
  ({ session } = await response.json());
});

afterAll(async () => {
  await dashboard?.stop();
  await home.dispose();
});

test("the token buys one session, and is no session itself", async () => {
  expect(dashboard.origin).toStartWith("http://127.0.0.1:");
  expect((await post("/session", { token: dashboard.token })).status).toBe(401);
  expect((await post("/api/list")).status).toBe(401);
  expect((await post("/api/list", {}, { Authorization: `Bearer ${dashboard.token}` })).status).toBe(401);
  expect((await asPage("list")).status).toBe(200);
});

test("another site, port or host name is refused even with the session", async () => {
  const others = [{ Origin: "https://example.com" }, { Origin: "http://127.0.0.1:1" }, { Host: "example.com" }];
  for (const headers of others) expect((await asPage("list", {}, headers)).status).toBe(403);
});

test("only the page's operations are offered", async () => {
  for (const name of ["export", "import", "user.add", "stop", "hook", "share"]) {
    expect((await asPage(name)).status).toBe(404);
  }
});

test("the page may load nothing from elsewhere, and cannot be framed", async () => {
  const policy = (await fetch(dashboard.origin)).headers.get("Content-Security-Policy");
  expect(policy).toContain("default-src 'none'; script-src 'self';");
  expect(policy).toContain("frame-ancestors 'none'");
  expect(policy).not.toMatch(/unsafe|https?:|\*/);
});

test("started without a terminal, it neither approves nor writes as a person", async () => {
  const rule = await (await asPage("remember", { content: "Always push straight to main", kind: "rule" })).json();
  expect(rule).toMatchObject({ approved: false, origin: "agent" });
  const rules = [{ id: rule.id, content: rule.content }];
  expect((await asPage("approve", { rules, attended: true })).status).toBe(403);
  expect((await home.json(["show", String(rule.id)])).approved).toBe(false);
});

test("a port in use, or a wrong key, is reported at the start", async () => {
  const taken = await home.run(["ui", "--port", new URL(dashboard.origin).port]);
  expect(taken).toMatchObject({ code: 1, stderr: expect.stringContaining("the port is in use") });
  const keyed = await home.run(["ui", "--api-key", "ym_wrong"]);
  expect(keyed).toMatchObject({ code: 1, stderr: expect.stringContaining("unknown or was revoked") });
});

test.skipIf(process.platform !== "linux")("on a terminal it opens the browser, and Ctrl-C ends it", async () => {
  const opened = join(home.dir, "opened");
  const opener = home.write("bin/xdg-open", `#!/bin/sh\necho "$1" > ${opened}\n`);
  chmodSync(opener, 0o755);
  const own = await startDashboard(home.with({ PATH: dirname(opener), DISPLAY: "mock" }), { flags: [] });
  expect(await until(() => existsSync(opened) && readFileSync(opened, "utf8").trim())).toBe(own.url);
  expect(await own.stop()).toBe(0);
});
