/**
 * Puts a `memory` command through its main job, in a throwaway home: `bun scripts/release/smoke.ts COMMAND...`.
 * It needs no installed package, so that it runs on a bare machine of each system.
 */
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { endpointOf } from "../../rpc/endpoint.ts";
import { isolatedEnvironment } from "../isolated-environment.ts";

export interface SmokeOptions {
  /** The command runs under an emulator that its child processes would escape, so its daemon is started from here. */
  emulated?: boolean;
}

/** Returns the inference back end that served. */
export async function smoke(command: readonly string[], { emulated = false }: SmokeOptions = {}): Promise<string> {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "memory-smoke-")));
  const env = isolatedEnvironment(home);
  const memory = (...args: string[]): Promise<{ memories: { content: string }[]; backend: string; pid: number }> =>
    Bun.$`${command} ${args} --json`.env(env).json();

  const daemon = emulated ? Bun.spawn([...command, "owner", home], { env }) : undefined;
  try {
    while (daemon?.exitCode === null && !daemon.signalCode && !existsSync(endpointOf(home))) await Bun.sleep(200);
    const answers = {
      "release day": "We deploy on Fridays",
      "when is the database backed up": "Резервные копии базы данных делаются каждую ночь",
    };
    for (const text of ["Dana is allergic to peanuts", ...Object.values(answers)]) await memory("remember", text);
    for (const [query, answer] of Object.entries(answers)) {
      assert.equal((await memory("recall", query)).memories[0]?.content, answer);
    }
    assert.match(await recallOverMcp([...command, "mcp"], env, "release day"), /We deploy on Fridays/);

    const { backend, pid } = await memory("status");
    if (daemon) assert.equal(pid, daemon.pid, "the emulated daemon did not last");
    return backend;
  } finally {
    await Bun.$`${command} stop`.env(env).quiet().nothrow();
    daemon?.kill();
    rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** The server's output, up to its reply to the tool call. */
async function recallOverMcp(command: string[], env: NodeJS.ProcessEnv, query: string): Promise<string> {
  const client = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "smoke", version: "1" } };
  const messages = [
    { id: 1, method: "initialize", params: client },
    { method: "notifications/initialized" },
    { id: "recall", method: "tools/call", params: { name: "recall_memory", arguments: { query } } },
  ];
  const server = Bun.spawn(command, { env, stdin: "pipe" });
  for (const message of messages) server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  await server.stdin.flush();
  let output = "";
  for await (const text of server.stdout.pipeThrough(new TextDecoderStream())) {
    output += text;
    if (output.includes('"id":"recall"') && output.endsWith("\n")) await server.stdin.end();
  }
  return output;
}

if (import.meta.main) console.log(`Passed, with ${await smoke(Bun.argv.slice(2))} inference.`);
