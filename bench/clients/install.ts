import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Real clients, by the name of their program, at the versions that the figures in the docs were taken with. */
export const REAL_CLIENTS = {
  claude: { name: "@anthropic-ai/claude-code", version: "2.1.358" },
  opencode: { name: "opencode-ai", version: "1.19.5" },
  gemini: { name: "@google/gemini-cli", version: "0.72.0" },
  codex: { name: "@openai/codex", version: "0.177.3" },
  "mcp-inspector": { name: "@modelcontextprotocol/inspector", version: "0.15.0" },
} as const;
export type RealClient = keyof typeof REAL_CLIENTS;

const FOLDER = join(tmpdir(), "memory-real-clients");

/** The path of our own copy of a client, installed from npm on first use. It needs the network only then. */
export function installClient(program: RealClient): string {
  const { name, version } = REAL_CLIENTS[program];
  const manifest = join(FOLDER, "node_modules", name, "package.json");
  if (!existsSync(manifest) || JSON.parse(readFileSync(manifest, "utf8")).version !== version) {
    mkdirSync(FOLDER, { recursive: true });
    if (!existsSync(join(FOLDER, "package.json"))) writeFileSync(join(FOLDER, "package.json"), '{"private":true}');
    const npm = Bun.spawnSync(["npm", "install", "--save-exact", `${name}@${version}`], { cwd: FOLDER });
    if (!npm.success) throw new Error(`Cannot install ${name}: ${npm.stderr}`);
  }
  return join(FOLDER, "node_modules", ".bin", program);
}
