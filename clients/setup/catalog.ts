import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { MemoryError } from "../../core/errors.ts";
import {
  appDataFolder,
  packagedAppDataFolders,
  programsOnPath,
  xdgConfigFolder,
  zedFolder,
} from "../../platform/app-folders.ts";
import { claudeFolder } from "../claude-code/folders.ts";
import { isTable, valueAt } from "./formats/format.ts";
import { json } from "./formats/json.ts";
import { toml } from "./formats/toml.ts";
import { yaml } from "./formats/yaml.ts";
import { hooksPart } from "./hooks-part.ts";
import { instructionsPart } from "./instructions-part.ts";
import type { Part, ServerPart } from "./part.ts";
import { type ServerShape, serverPart } from "./server-part.ts";

export interface Client {
  readonly id: string;
  readonly title: string;
  readonly installed: boolean;
  readonly server: ServerPart;
  /** Its hooks, its standing instructions and any second file of servers. */
  readonly extras: readonly Part[];
  /** What the person must do before the change takes effect. */
  readonly nextStep: string;
}

type Description = Omit<Client, "id" | "installed" | "extras" | "nextStep"> &
  Partial<Pick<Client, "extras" | "nextStep">> & {
    /** It is installed if one of these files or folders is there, or its program is on the PATH. */
    readonly signs: readonly string[];
    readonly program?: string;
  };

const USUAL: ServerShape = { format: json, at: () => ["mcpServers"] };
const STDIO = { type: "stdio" };

/** The first that is there, else the last. */
function firstPresent(...paths: [...string[], string]): string {
  return paths.find((path) => existsSync(path)) ?? String(paths.at(-1));
}

function claudeCode(): Description {
  const folder = claudeFolder();
  const state = join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json");
  return {
    title: "Claude Code",
    signs: [folder, state],
    program: "claude",
    server: serverPart(state, { ...USUAL, fields: STDIO }),
    extras: [hooksPart(join(folder, "settings.json"), "claude-code"), instructionsPart(join(folder, "CLAUDE.md"))],
    nextStep: "start a new session",
  };
}

function claudeDesktop(): Description {
  const usual = join(appDataFolder(), "Claude");
  const packaged = packagedAppDataFolders("Claude").map((folder) => join(folder, "Claude"));
  const signs = [...packaged, usual];
  // A package's own file hides the usual one, so it is not made while the person's servers are in that.
  const files = signs.map((folder) => join(folder, "claude_desktop_config.json"));
  const present = files.filter((file) => existsSync(file));
  const [server, ...extras] = (present.length > 0 ? present : [files[0]]).map((file) => serverPart(file, USUAL));
  return { title: "Claude Desktop", signs, server, extras, nextStep: "quit it fully and open it again" };
}

function cline(): Description {
  const [own, data, file] = ["DIR", "DATA_DIR", "MCP_SETTINGS_PATH"].map((name) =>
    process.env[`CLINE_${name}`]?.trim(),
  );
  const current = own || join(homedir(), ".cline");
  const older = join(appDataFolder(), "Code", "User", "globalStorage", "saoudrizwan.claude-dev");
  const folder = data || (own ? join(own, "data") : firstPresent(join(current, "data"), older, join(current, "data")));
  const settings = resolve(file || join(folder, "settings", "cline_mcp_settings.json"));
  return {
    title: "Cline",
    signs: [current, older, folder, settings],
    program: "cline",
    server: serverPart(settings, USUAL),
  };
}

function cursor(): Description {
  const folder = join(homedir(), ".cursor");
  return {
    title: "Cursor",
    signs: [folder],
    program: "cursor",
    server: serverPart(join(folder, "mcp.json"), USUAL),
    extras: [hooksPart(join(folder, "hooks.json"), "cursor")],
  };
}

function openCode(): Description {
  const folder = join(xdgConfigFolder(), "opencode");
  const agents = join(folder, "AGENTS.md");
  const shape: ServerShape = {
    format: json,
    // Version 2 nests the servers, and still reads version 1's layout.
    at: (root) => (isTable(valueAt(root, ["mcp", "servers"])) ? ["mcp", "servers"] : ["mcp"]),
    joined: true,
    fields: { type: "local" },
  };
  return {
    title: "OpenCode",
    signs: [folder],
    program: "opencode",
    server: serverPart(firstPresent(join(folder, "opencode.jsonc"), join(folder, "opencode.json")), shape),
    // It reads Claude Code's instructions while it has none of its own. A new file would hide them.
    extras: [instructionsPart(firstPresent(agents, join(homedir(), ".claude", "CLAUDE.md"), agents))],
  };
}

/** It is now Devin Desktop, whose default agent and whose older one each have a file. */
function windsurf(): Description {
  const devin = join(process.platform === "win32" ? appDataFolder() : xdgConfigFolder(), "devin");
  const signs = [devin, join(homedir(), ".codeium", "windsurf")];
  const [server, ...extras] = signs.map((folder) => serverPart(join(folder, "mcp_config.json"), USUAL));
  return { title: "Windsurf", signs, program: "windsurf", server, extras };
}

function continueDev(): Description {
  const folder = process.env.CONTINUE_GLOBAL_DIR || join(homedir(), ".continue");
  // A new config.yaml would take the place of an older config.json, so without one the entry gets a file of its own.
  const own = join(folder, "mcpServers", "memory.yaml");
  const blank = "name: Memory\nversion: 1.0.0\nschema: v1\n";
  const shape = { ...USUAL, format: yaml, listed: true, blank };
  const server = serverPart(firstPresent(own, join(folder, "config.yaml"), own), shape);
  return { title: "Continue", signs: [folder], server, nextStep: "reload it and use agent mode" };
}

function zed(): Description {
  const server = serverPart(join(zedFolder(), "settings.json"), { format: json, at: () => ["context_servers"] });
  return { title: "Zed", signs: [zedFolder()], program: "zed", server };
}

function vsCode(): Description {
  const folder = join(appDataFolder(), "Code");
  const server = serverPart(join(folder, "User", "mcp.json"), { format: json, at: () => ["servers"], fields: STDIO });
  return { title: "VS Code", signs: [folder], program: "code", server };
}

function codex(): Description {
  const folder = process.env.CODEX_HOME || join(homedir(), ".codex");
  return {
    title: "Codex",
    signs: [folder],
    program: "codex",
    server: serverPart(join(folder, "config.toml"), { format: toml, at: () => ["mcp_servers"] }),
    extras: [hooksPart(join(folder, "hooks.json"), "codex"), instructionsPart(join(folder, "AGENTS.md"))],
    nextStep: "start a new session, and trust the hooks with /hooks",
  };
}

function geminiCli(): Description {
  const folder = join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini");
  const settings = join(folder, "settings.json");
  return {
    title: "Gemini CLI",
    signs: [folder],
    program: "gemini",
    server: serverPart(settings, USUAL),
    extras: [hooksPart(settings, "gemini-cli"), instructionsPart(join(folder, "GEMINI.md"))],
    nextStep: "start a new session in a folder that it trusts",
  };
}

const CLIENTS: Record<string, () => Description> = {
  "claude-code": claudeCode,
  "claude-desktop": claudeDesktop,
  cline,
  cursor,
  opencode: openCode,
  windsurf,
  continue: continueDev,
  zed,
  vscode: vsCode,
  codex,
  "gemini-cli": geminiCli,
};

const NICKNAMES: Record<string, string> = {
  claude: "claude-code",
  gemini: "gemini-cli",
  code: "vscode",
  devin: "windsurf",
};

export function allClients(): Client[] {
  return Object.entries(CLIENTS).map(([id, describe]) => {
    const { signs, program, ...rest } = describe();
    const installed = signs.some((path) => existsSync(path)) || (!!program && programsOnPath(program).length > 0);
    return { id, installed, extras: [], nextStep: "restart it", ...rest };
  });
}

export function clientNamed(name: string): Client {
  const plain = (word: string): string => word.toLowerCase().replace(/[\s_-]|cli$/g, "");
  const wanted = plain(Object.hasOwn(NICKNAMES, name) ? String(NICKNAMES[name]) : name);
  const client = allClients().find(({ id }) => plain(id) === wanted);
  if (client) return client;
  const known = Object.keys(CLIENTS).join(", ");
  throw new MemoryError("invalid", `Cannot find the client ${JSON.stringify(name)}. Name one of: ${known}.`);
}
