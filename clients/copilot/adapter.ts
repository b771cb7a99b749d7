import { join } from "node:path";
import type { Adapter } from "../adapter.ts";
import { copilotFolder, copilotHooksFile, hooks } from "./hooks.ts";

export const copilot: Adapter = {
  id: "copilot",
  title: "Copilot CLI",
  nicknames: ["github-copilot"],
  files() {
    const folder = copilotFolder();
    const servers = join(folder, "mcp-config.json");
    return {
      // The folder alone may have been made for VS Code's hooks.
      signs: [join(folder, "config.json"), join(folder, "session-state"), servers],
      program: "copilot",
      servers: [{ file: servers, fields: { type: "stdio", tools: ["*"] } }],
      hooks: copilotHooksFile(),
      instructions: join(folder, "copilot-instructions.md"),
      nextStep: "start a new session",
    };
  },
  hooks,
  history: async () => (await import("./history.ts")).history,
  covers: ["vscode"],
};
