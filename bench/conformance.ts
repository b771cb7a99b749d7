import { mkdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { newPerson, startServer } from "../tests/http/server.ts";
import { Home } from "../tests/support/home.ts";

const SUITE = { name: "@modelcontextprotocol/conformance", version: "0.1.16" };

/** The others test capabilities that the server does not declare, or call tools that only the suite's own server has. */
const SCENARIOS = [
  "server-initialize",
  "ping",
  "tools-list",
  "tools-call-error",
  "server-sse-multiple-streams",
  "dns-rebinding-protection",
];

/** Runs the official MCP conformance suite against `memory serve`. Arguments name other scenarios to run. */
export async function run(args: string[]): Promise<void> {
  const program = install();
  await using home = new Home();
  const { key } = await newPerson(home);
  await using server = await startServer(home);
  // The suite cannot send a key, so this adds one and changes nothing else.
  await using proxy = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch(request) {
      const headers = new Headers(request.headers);
      headers.set("Authorization", `Bearer ${key}`);
      return fetch(`${server.url}/mcp`, { method: request.method, headers, body: request.body });
    },
  });

  const failed: string[] = [];
  for (const scenario of args.length > 0 ? args : SCENARIOS) {
    const command = [process.execPath, program, "server", "--url", `${proxy.url}mcp`, "--scenario", scenario];
    const child = Bun.spawn(command, { cwd: home.dir, env: {} });
    const output = await new Response(child.stdout).text();
    if ((await child.exited) !== 0) failed.push(`${scenario}:\n${output}`);
    console.log(scenario.padEnd(32), /Passed: .*/.exec(output)?.[0] ?? "did not run");
  }
  if (failed.length > 0) throw new Error(failed.join("\n"));
}

function install(): string {
  const folder = join(tmpdir(), "memory-conformance");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ dependencies: { [SUITE.name]: SUITE.version } }));
  const npm = Bun.spawnSync(["npm", "install", "--ignore-scripts", "--prefer-offline", "--no-audit"], { cwd: folder });
  if (!npm.success) throw new Error(`Cannot install ${SUITE.name}: ${npm.stderr}`);
  return join(folder, "node_modules", SUITE.name, "dist/index.js");
}
