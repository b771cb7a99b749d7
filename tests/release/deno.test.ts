import { afterAll, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Home, ROOT } from "../support/home.ts";

const home = new Home();
afterAll(() => home.dispose());

const DENO = join(ROOT, "node_modules/deno/deno");
const env = { ...home.env, DENO_NO_UPDATE_CHECK: "1" };
const memory = (...args) => Bun.$`${DENO} task --quiet memory ${args} --json`.cwd(ROOT).env(env).json();

test("deno task runs the CLI, its daemon and the MCP server from source", async () => {
  await memory("remember", "We deploy on Fridays");
  const { pid, backend } = await memory("status");
  expect(backend).toBe("native");
  if (process.platform === "linux") expect(readFileSync(`/proc/${pid}/cmdline`, "utf8")).toContain("deno");

  const client = new Client({ name: "test", version: "1.0.0" });
  await client.connect(new StdioClientTransport({ command: DENO, args: ["task", "--quiet", "mcp"], cwd: ROOT, env }));
  try {
    const { content } = await client.callTool({ name: "recall_memory", arguments: { query: "release day" } });
    expect(content[0].text).toContain("We deploy on Fridays");
  } finally {
    await client.close();
  }
});
