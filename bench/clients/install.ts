import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Real clients, by the name of their program, at the versions that the figures in the docs were taken with. */
export const REAL_CLIENTS = {
  claude: { name: "@anthropic-ai/claude-code", version: "2.1.358" },
  opencode: { name: "opencode-ai", version: "1.19.5" },
  gemini: { name: "@google/gemini-cli", version: "0.72.0" },
  codex: { name: "@openai/codex", version: "0.177.3" },
  // It also has a program named `opencode`, so it gets a folder of its own.
  opencode2: { name: "@opencode/cli", version: "2.2.5" },
  copilot: { name: "@github/copilot", version: "1.0.102" },
  cline: { name: "cline", version: "3.0.76" },
  "mcp-inspector": { name: "@modelcontextprotocol/inspector", version: "0.15.0" },
} as const;
export type RealClient = keyof typeof REAL_CLIENTS;

const FOLDER = join(tmpdir(), "memory-real-clients");

/** The path of our own copy of a client, installed from npm on first use. It needs the network only then. */
export function installClient(program: RealClient): string {
  const { name, version } = REAL_CLIENTS[program];
  const folder = program === "opencode2" ? join(FOLDER, program) : FOLDER;
  const manifest = join(folder, "node_modules", name, "package.json");
  if (!existsSync(manifest) || JSON.parse(readFileSync(manifest, "utf8")).version !== version) {
    mkdirSync(folder, { recursive: true });
    if (!existsSync(join(folder, "package.json"))) writeFileSync(join(folder, "package.json"), '{"private":true}');
    const npm = Bun.spawnSync(["npm", "install", "--save-exact", `${name}@${version}`], { cwd: folder });
    if (!npm.success) throw new Error(`Cannot install ${name}: ${npm.stderr}`);
  }
  return join(folder, "node_modules", ".bin", program);
}

/** The same from PyPI. */
export function installAider(): string {
  const folder = join(FOLDER, "aider-0.86.2");
  const program = join(folder, "bin", "aider");
  const script = 'python3 -m venv "$0" && "$0/bin/pip" install --quiet aider-chat==0.86.2';
  const pip = existsSync(program) ? undefined : Bun.spawnSync(["sh", "-c", script, folder]);
  if (pip?.success === false) throw new Error(`Cannot install aider: ${pip.stderr}`);
  return program;
}
