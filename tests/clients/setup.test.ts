import { expect, test } from "bun:test";
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { BINARY, COMMAND, Home } from "../support/home.ts";

const FOREIGN_HOOK = { hooks: [{ type: "command", command: "other-tool hook stop" }] };
const OTHER = '{\n  // theirs\n  "mcpServers": { "other": { "command": "npx" } },\n}\n';

/** Each client's file as a person might have it, and where it keeps our entry. */
const FILES = {
  ".claude.json": ['{"numStartups":3,"mcpServers":{}}', (file) => file.mcpServers.memory],
  ".config/Claude/claude_desktop_config.json": [OTHER, (file) => file.mcpServers.memory],
  ".cline/data/settings/cline_mcp_settings.json": ["", (file) => file.mcpServers.memory],
  ".cursor/mcp.json": [`\uFEFF${OTHER.replaceAll("\n", "\r\n")}`, (file) => file.mcpServers.memory],
  ".config/opencode/opencode.jsonc": ['{\n\t"theme": "dark" // mine\n}', (file) => file.mcp.memory],
  ".codeium/windsurf/mcp_config.json": ["{ }", (file) => file.mcpServers.memory],
  ".config/devin/mcp_config.json": [OTHER, (file) => file.mcpServers.memory],
  ".continue/config.yaml": ["name: Mine # keep\nmcpServers: []", (file) => file.mcpServers[0]],
  ".config/zed/settings.json": ['// Zed\n{\n  "vim_mode": true,\n}\n', (file) => file.context_servers.memory],
  ".config/Code/User/mcp.json": ['{\n\t"servers": {},\n\t"inputs": []\n}', (file) => file.servers.memory],
  ".codex/config.toml": [
    'model = "o" # mine\n\n[mcp_servers.other]\ncommand = "npx"',
    (file) => file.mcp_servers.memory,
  ],
  ".gemini/settings.json": [OTHER, (file) => file.mcpServers.memory],
};

function read(home, name) {
  const text = readFileSync(join(home.dir, name), "utf8").replace(/^\uFEFF/, "");
  return name.endsWith(".toml") ? parseToml(text) : name.endsWith(".yaml") ? parseYaml(text) : parseJsonc(text);
}

function filesIn(home) {
  const names = readdirSync(home.dir, { recursive: true }).filter((name) => !/^\.(memory|bun|cache)\//.test(name));
  const files = names.filter((name) => statSync(join(home.dir, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readFileSync(join(home.dir, name), "utf8")]));
}

test("all eleven clients are found and set up, twice is the same as once, and removal gives every byte back", async () => {
  await using home = new Home();
  for (const [name, [text]] of Object.entries(FILES)) home.write(name, text);
  home.write(".claude/settings.json", JSON.stringify({ hooks: { Stop: [FOREIGN_HOOK] } }, null, 4));
  home.write(".claude/CLAUDE.md", "# Mine\nBe brief.");
  const original = filesIn(home);

  expect((await home.json(["setup", "--yes"])).clients).toHaveLength(11);
  for (const [name, [text, entryIn]] of Object.entries(FILES)) {
    const { command, args = [], env, environment } = entryIn(read(home, name));
    expect([command, args].flat()).toEqual([...COMMAND, "mcp"]);
    expect(env ?? environment).toEqual({
      BUN_BE_BUN: "",
      BUN_OPTIONS: "",
      MEMORY_HOME: home.path,
      MEMORY_USER: "tester",
    });
    expect(filesIn(home)[name]).toContain(/(\/\/|#) \w+/.exec(text)?.[0] ?? "");
    expect(filesIn(home)[`${name}.memory-backup`]).toBe(text);
  }
  const { Stop } = read(home, ".claude/settings.json").hooks;
  expect([Stop[0], Stop[1].hooks[0].command]).toEqual([FOREIGN_HOOK, expect.stringMatching(/ hook stop$/)]);
  expect(filesIn(home)[".claude/CLAUDE.md"]).toMatch(/^# Mine\nBe brief\.\n\n<!-- memory:start -->.*recall_memory/s);

  const once = filesIn(home);
  expect((await home.json(["setup", "--yes"])).changes).toEqual([]);
  expect(filesIn(home)).toEqual(once);
  await home.json(["setup", "--remove", "--yes"]);
  expect(filesIn(home)).toEqual(original);
});

test("what the person added after setup survives removal", async () => {
  await using home = new Home();
  await home.json(["setup", "claude-code", "--yes"]);
  const settings = read(home, ".claude/settings.json");
  settings.hooks.Stop[0].hooks.push(FOREIGN_HOOK.hooks[0]);
  home.write(".claude/settings.json", JSON.stringify({ ...settings, model: "opus" }, null, 2));
  await home.json(["setup", "claude-code", "--remove", "--yes"]);
  expect(Object.keys(filesIn(home))).toEqual([".claude/settings.json"]);
  expect(read(home, ".claude/settings.json")).toEqual({ hooks: { Stop: [FOREIGN_HOOK] }, model: "opus" });
});

test("a file that does not parse is left alone and named, and the others are set up", async () => {
  await using home = new Home();
  const broken = home.write(".cursor/mcp.json", '{"mcpServers": {');
  const { code, stderr } = await home.run(["setup", "cursor", "zed", "--yes"]);
  expect([code, readFileSync(broken, "utf8")]).toEqual([1, '{"mcpServers": {']);
  expect(stderr).toContain(`Left ${broken} alone, because it is not valid JSON`);
  expect(read(home, ".config/zed/settings.json").context_servers.memory.args).toContain("mcp");
});

test("nothing changes on a dry run, without a terminal, or when the person says no", async () => {
  await using home = new Home();
  home.folder(".cursor");
  expect((await home.run(["setup", "--dry-run"])).stdout).toContain('+   "mcpServers": {');
  expect(await home.run(["setup"])).toMatchObject({ code: 1, stderr: expect.stringContaining("--yes") });
  expect((await home.onTerminal(["setup"], { keys: "n" })).code).toBe(1);
  expect(filesIn(home)).toEqual({});
  expect((await home.onTerminal(["setup"], { keys: "y" })).code).toBe(0);
  expect(Object.keys(filesIn(home)).sort()).toEqual([".cursor/hooks.json", ".cursor/mcp.json"]);
});

test("another product's server called memory keeps its name", async () => {
  await using home = new Home();
  const memory = { command: "npx", args: ["-y", "@modelcontextprotocol/server-memory"] };
  home.write(".cursor/mcp.json", JSON.stringify({ mcpServers: { memory } }));
  await home.json(["setup", "cursor", "--yes"]);
  expect(read(home, ".cursor/mcp.json").mcpServers).toEqual({ memory, "long-term-memory": expect.anything() });
});

test("a linked settings file stays a link, with its permissions", async () => {
  await using home = new Home();
  const real = home.write("dotfiles/zed.json", "{}");
  chmodSync(real, 0o640);
  const link = join(home.folder(".config/zed"), "settings.json");
  symlinkSync(real, link);
  await home.json(["setup", "zed", "--yes"]);
  expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
  expect(read(home, "dotfiles/zed.json").context_servers.memory).toBeDefined();
});

test("a link to a file that did not exist outlasts setup and its removal, and the file does not", async () => {
  await using home = new Home();
  const [link, real] = [join(home.folder(".claude"), "CLAUDE.md"), join(home.folder("dotfiles"), "CLAUDE.md")];
  symlinkSync(real, link);
  await home.json(["setup", "claude-code", "--yes"]);
  expect(readFileSync(real, "utf8")).toContain("recall_memory");
  await home.json(["setup", "claude-code", "--yes", "--remove"]);
  expect([lstatSync(link).isSymbolicLink(), existsSync(real)]).toEqual([true, false]);
});

test("Cline's variables and Claude Desktop's package decide which files are written", async () => {
  await using home = new Home();
  const written = async (client, env) => {
    const { changes } = await home.json(["setup", client, "--dry-run", "--no-hooks"], { env });
    return changes.map(({ file }) => relative(home.dir, file));
  };
  const cline = { CLINE_DIR: "a", CLINE_DATA_DIR: "b", CLINE_MCP_SETTINGS_PATH: "c/mcp.json" };
  const files = ["a/data/settings/cline_mcp_settings.json", "b/settings/cline_mcp_settings.json", "c/mcp.json"];
  for (const [at, file] of files.entries()) {
    expect(await written("cline", Object.fromEntries(Object.entries(cline).slice(0, at + 1)))).toEqual([file]);
  }

  const env = { LOCALAPPDATA: home.folder("Local") };
  const usual = ".config/Claude/claude_desktop_config.json";
  const packaged = "Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude/claude_desktop_config.json";
  home.folder(dirname(packaged));
  expect(await written("claude-desktop", env)).toEqual([packaged]);
  home.write(usual, OTHER);
  expect(await written("claude-desktop", env)).toEqual([usual]);
  home.write(packaged, OTHER);
  expect(await written("claude-desktop", env)).toEqual([packaged, usual]);
});

test("Bun's variables in a client's environment do not take over the server or a hook", async () => {
  await using home = new Home();
  await home.json(["setup", "claude-code", "--yes"]);
  const { command, args, env } = read(home, ".claude.json").mcpServers.memory;
  const hook = read(home, ".claude/settings.json").hooks.SessionEnd[0].hooks[0].command;
  const preload = home.write("preload.js", 'console.log("preloaded")');
  for (const set of [{ BUN_BE_BUN: "1" }, { BUN_OPTIONS: `--preload ${preload}` }]) {
    const inherited = { ...home.env, ...set };
    for (const [words, added] of [
      [[command, ...args], env],
      [["sh", "-c", hook], {}],
    ]) {
      const { exitCode, stdout } = Bun.spawnSync(words, { env: { ...inherited, ...added }, cwd: home.dir });
      expect([exitCode, String(stdout)]).toEqual([0, ""]);
    }
  }
});

test("doctor names a client whose program has moved, and setup mends the entry without losing its settings", async () => {
  await using home = new Home();
  const stale = { command: "/gone/memory", args: ["mcp"], autoApprove: ["recall_memory"] };
  home.write(".cursor/mcp.json", JSON.stringify({ mcpServers: { memory: stale } }));
  home.write(
    ".cursor/hooks.json",
    JSON.stringify({ hooks: { sessionStart: [{ command: "'/gone away/memory' hook session-start" }] } }),
  );
  const finding = async () =>
    JSON.parse((await home.run(["doctor", "--json"])).stdout).checks.find(({ check }) => check === "Cursor");
  expect(await finding()).toMatchObject({ ok: false, fix: expect.stringContaining("memory setup cursor") });
  await home.json(["setup", "--yes"]);
  expect(await finding()).toMatchObject({ ok: true });
  expect(read(home, ".cursor/mcp.json").mcpServers.memory.autoApprove).toEqual(["recall_memory"]);
  expect(read(home, ".cursor/hooks.json").hooks.sessionStart).toEqual([
    { command: expect.not.stringContaining("gone") },
  ]);
});

test("the instructions can go into a project's own file", async () => {
  await using home = new Home();
  const file = home.write("shop/AGENTS.md", "Run the tests.\n");
  await home.json(["setup", "codex", "--yes", "--no-hooks", "--instructions", file]);
  expect(readFileSync(file, "utf8")).toMatch(/^Run the tests\.\n\n<!-- memory:start -->/);
  expect(readdirSync(join(home.dir, ".codex"))).toEqual(["config.toml"]);
});

test("path prints the program and a block in the client's format, and writes nothing", async () => {
  await using home = new Home();
  const [path, , ...block] = (await home.run(["path", "codex"])).stdout.split("\n");
  expect(path).toStartWith(COMMAND[0]);
  expect(parseToml(block.join("\n")).mcp_servers.memory.command).toBe(COMMAND[0]);
  expect(existsSync(join(home.dir, ".codex"))).toBe(false);
  expect(await home.run(["path", "emacs"])).toMatchObject({ code: 2, stderr: expect.stringContaining("gemini-cli") });
});

test.skipIf(COMMAND[0] !== BINARY)(
  "a link on the PATH is preferred to the file behind it, which an upgrade moves",
  async () => {
    await using home = new Home();
    const link = join(home.folder("bin"), "memory");
    symlinkSync(BINARY, link);
    expect((await home.json(["path"], { env: { PATH: join(home.dir, "bin") } })).path).toBe(link);
  },
);
