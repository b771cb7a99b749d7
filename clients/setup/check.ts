import { spawn } from "node:child_process";
import { homedir } from "node:os";
import { messageOf } from "../../core/errors.ts";
import type { CheckResult } from "../../core/model/check-result.ts";
import { readLines } from "../../platform/lines.ts";
import { allClients, type Client } from "./catalog.ts";
import { currentLaunch, type Launch } from "./launch.ts";
import type { HooksPart, ServerPart } from "./part.ts";
import { readSettingsFile } from "./settings-file.ts";

/** The shortest that a client waits, which is Codex. */
const HANDSHAKE_MS = 10_000;

const INITIALIZE = {
  jsonrpc: "2.0",
  id: 1,
  method: "initialize",
  params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "memory-doctor", version: "1" } },
};

/** Starts a server as a client would, without this shell's settings for it, and gives the name that it answers with. */
async function shakeHands({ command: [program = "", ...args], env }: Launch): Promise<string> {
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("MEMORY_"));
  const child = spawn(program, args, { env: { ...Object.fromEntries(inherited), ...env }, cwd: homedir() });
  const { promise, resolve, reject } = Promise.withResolvers<string>();
  const timer = setTimeout(() => reject(new Error(`no answer in ${HANDSHAKE_MS / 1000} s`)), HANDSHAKE_MS);
  let complaint = "";
  child.on("error", reject).on("close", (code) => reject(new Error(complaint.trim() || `it exited with ${code}`)));
  child.stderr.on("data", (chunk) => {
    complaint = `${complaint}${chunk}`.slice(-300);
  });
  child.stdin.on("error", () => {}).write(`${JSON.stringify(INITIALIZE)}\n`);
  readLines(child.stdout.setEncoding("utf8"))
    .next()
    .then(({ value }) => value?.text && resolve(value.text), reject);
  try {
    const { name, version } = JSON.parse(await promise).result.serverInfo;
    return `${name} ${version}`;
  } finally {
    clearTimeout(timer);
    child.kill();
  }
}

async function check({ id, title }: Client, server: ServerPart, current: Launch): Promise<CheckResult | undefined> {
  const failed = (detail: string, fix: string): CheckResult => ({ check: title, ok: false, detail, fix });
  let launch: Launch | undefined;
  try {
    launch = server.configured(readSettingsFile(server.file)?.replace(/^\uFEFF/, "") ?? "", current);
    return launch && { check: title, ok: true, detail: `${await shakeHands(launch)} answered` };
  } catch (error) {
    if (!launch) return failed(`Cannot read ${server.file}, because ${messageOf(error)}.`, "Mend that file.");
    return failed(`Cannot start ${launch.command.join(" ")}: ${messageOf(error)}.`, `Run \`memory setup ${id}\`.`);
  }
}

function checkHooks({ id, title, parts }: Client, launch: Launch): CheckResult | undefined {
  const hooks = parts.find((part): part is HooksPart => "lacking" in part);
  try {
    const lacking = hooks?.lacking(readSettingsFile(hooks.file)?.replace(/^\uFEFF/, "") ?? "", launch) ?? [];
    if (lacking.length === 0) return undefined;
    return {
      check: title,
      ok: false,
      detail: `its hooks are an older set, without ${lacking.join(", ")}`,
      fix: `Run \`memory setup ${id}\`.`,
    };
  } catch (error) {
    return {
      check: title,
      ok: false,
      detail: `Cannot read ${hooks?.file}, because ${messageOf(error)}.`,
      fix: "Mend that file.",
    };
  }
}

/** One finding for each client that is set up, or whose settings cannot be read. */
export async function checkClients(): Promise<CheckResult[]> {
  const current = currentLaunch();
  const findings = await Promise.all(
    allClients().map(async (client) => {
      const servers = client.parts.filter((part): part is ServerPart => part.kind === "server");
      const found = await Promise.all(servers.map((server) => check(client, server, current)));
      return found.find((finding) => finding?.ok === false) ?? checkHooks(client, current) ?? found.find(Boolean);
    }),
  );
  return findings.filter((finding) => finding !== undefined);
}
