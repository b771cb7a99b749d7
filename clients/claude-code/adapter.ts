import { homedir } from "node:os";
import { join } from "node:path";
import type { Adapter } from "../adapter.ts";
import { claudeFolder } from "./folders.ts";
import { hooks } from "./hooks.ts";

export const claudeCode: Adapter = {
  id: "claude-code",
  title: "Claude Code",
  nicknames: ["claude"],
  files() {
    const folder = claudeFolder();
    const state = join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json");
    return {
      signs: [folder, state],
      program: "claude",
      servers: [{ file: state, fields: { type: "stdio" } }],
      hooks: join(folder, "settings.json"),
      instructions: join(folder, "CLAUDE.md"),
      nextStep: "start a new session",
    };
  },
  hooks,
  history: async () => (await import("./history.ts")).history,
};
