/** How each real client is pointed at the scripted model, and what it calls its tools. */
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { installAider, installClient } from "./install.ts";
import { claudeEnvironment, type Sandbox } from "./sandbox.ts";
import type { Call } from "./scripted-model.ts";

export interface Driver {
  /** The adapter's. */
  readonly id: string;
  readonly title: string;
  install(): string;
  /** Writes its settings, and gives the arguments that come before a prompt. */
  prepare(sandbox: Sandbox, url: string): { args: string[]; env: Record<string, string> };
  /** `edit` changes 10 to 20. */
  readonly tools?: Record<"read" | "run" | "edit", (subject: string) => Call>;
}

/** Gemini CLI starts no server in a folder that it does not trust. */
export const GEMINI_TRUST = { GEMINI_CLI_TRUST_WORKSPACE: "true" };
const MODEL = "claude-sonnet-4-5";

function save({ home }: Sandbox, name: string, content: unknown): void {
  mkdirSync(dirname(join(home, name)), { recursive: true });
  writeFileSync(join(home, name), typeof content === "string" ? content : JSON.stringify(content));
}

function openCode(args: string[]): Driver["prepare"] {
  return (sandbox, url) => {
    const provider = { anthropic: { options: { baseURL: `${url}/v1`, apiKey: "scripted" } } };
    save(sandbox, ".config/opencode/opencode.json", { model: `anthropic/${MODEL}`, provider });
    // With any plugin, version 1 waits for npm before it starts.
    return { args, env: { PWD: sandbox.project, OPENCODE_DISABLE_MODELS_FETCH: "1", npm_config_offline: "true" } };
  };
}

export const DRIVERS = {
  claude: {
    id: "claude-code",
    title: "Claude Code",
    install: () => installClient("claude"),
    prepare: (_, url) => ({ args: ["--allowedTools=Read,Bash,Edit", "-p"], env: claudeEnvironment(url) }),
    tools: {
      read: (file_path) => ({ tool: "Read", input: { file_path } }),
      run: (command) => ({ tool: "Bash", input: { command } }),
      edit: (file_path) => ({ tool: "Edit", input: { file_path, old_string: "10", new_string: "20" } }),
    },
  },
  codex: {
    id: "codex",
    title: "Codex",
    install: () => installClient("codex"),
    prepare(sandbox, url) {
      const provider = `[model_providers.scripted]\nname = "scripted"\nbase_url = "${url}/v1"\nwire_api = "responses"\n`;
      save(sandbox, ".codex/config.toml", `model = "scripted"\nmodel_provider = "scripted"\n${provider}`);
      // A person trusts hooks once with /hooks. The last flag is Codex's way for a script whose hooks are its own.
      return {
        args: ["exec", "--skip-git-repo-check", "--sandbox=danger-full-access", "--dangerously-bypass-hook-trust"],
        env: {},
      };
    },
    tools: {
      read: (path) => ({ tool: "exec_command", input: { cmd: `cat ${path}` } }),
      run: (cmd) => ({ tool: "exec_command", input: { cmd } }),
      edit(path) {
        const patch = `*** Begin Patch\n*** Update File: ${path}\n@@\n-limit = 10\n+limit = 20\n*** End Patch`;
        return { tool: "exec_command", input: { cmd: `apply_patch <<'EOF'\n${patch}\nEOF` } };
      },
    },
  },
  gemini: {
    id: "gemini-cli",
    title: "Gemini CLI",
    install: () => installClient("gemini"),
    prepare(sandbox, url) {
      save(sandbox, ".gemini/settings.json", { security: { auth: { selectedType: "gemini-api-key" } } });
      const env = { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "scripted", ...GEMINI_TRUST };
      return { args: ["-m", "gemini-2.5-flash", "--yolo", "-p"], env };
    },
    tools: {
      read: (file_path) => ({ tool: "read_file", input: { file_path } }),
      run: (command) => ({ tool: "run_shell_command", input: { command } }),
      edit: (file_path) => ({
        tool: "replace",
        input: { file_path, instruction: "Raise it", old_string: "10", new_string: "20" },
      }),
    },
  },
  opencode: {
    id: "opencode",
    title: "OpenCode 1",
    install: () => installClient("opencode"),
    prepare: openCode(["run"]),
    tools: {
      read: (filePath) => ({ tool: "read", input: { filePath } }),
      run: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
      edit: (filePath) => ({ tool: "edit", input: { filePath, oldString: "10", newString: "20" } }),
    },
  },
  opencode2: {
    id: "opencode",
    title: "OpenCode 2",
    install: () => installClient("opencode2"),
    prepare: openCode(["run", "--standalone", "--auto"]),
    tools: {
      read: (path) => ({ tool: "read", input: { path } }),
      run: (command) => ({ tool: "shell", input: { command } }),
      edit: (path) => ({ tool: "edit", input: { path, oldString: "10", newString: "20" } }),
    },
  },
  copilot: {
    id: "copilot",
    title: "Copilot CLI",
    install: () => installClient("copilot"),
    prepare: (_, url) => ({
      args: ["--allow-all", "-p"],
      env: {
        COPILOT_PROVIDER_BASE_URL: url,
        COPILOT_PROVIDER_TYPE: "anthropic",
        COPILOT_PROVIDER_API_KEY: "scripted",
        COPILOT_MODEL: "claude-sonnet-4.5",
        COPILOT_OFFLINE: "true",
      },
    }),
    tools: {
      read: (path) => ({ tool: "view", input: { path } }),
      run: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
      edit: (path) => ({ tool: "edit", input: { path, old_str: "10", new_str: "20" } }),
    },
  },
  cline: {
    id: "cline",
    title: "Cline",
    install: () => installClient("cline"),
    prepare(sandbox, url) {
      const settings = { provider: "anthropic", apiKey: "scripted", model: MODEL, baseUrl: `${url}/v1` };
      const anthropic = { settings, updatedAt: new Date().toISOString(), tokenSource: "manual" };
      save(sandbox, ".cline/data/settings/providers.json", {
        version: 1,
        lastUsedProvider: "anthropic",
        providers: { anthropic },
      });
      return { args: ["--act", "--auto-approve", "true"], env: {} };
    },
    tools: {
      read: (path) => ({ tool: "read_files", input: { files: [{ path }] } }),
      run: (command) => ({ tool: "run_commands", input: { commands: [command] } }),
      edit: (path) => ({ tool: "editor", input: { path, old_text: "10", new_text: "20" } }),
    },
  },
  aider: {
    id: "aider",
    title: "aider",
    install: installAider,
    prepare: (_, url) => ({
      args: [
        `--model=anthropic/${MODEL}`,
        "--edit-format=diff",
        "--yes-always",
        "--no-check-update",
        "--no-analytics",
        "--no-auto-commits",
        "--no-show-release-notes",
        "cart.py",
        "-m",
      ],
      env: { ANTHROPIC_API_KEY: "scripted", ANTHROPIC_API_BASE: url, LITELLM_LOCAL_MODEL_COST_MAP: "True" },
    }),
  },
} satisfies Record<string, Driver>;
