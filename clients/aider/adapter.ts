import { homedir } from "node:os";
import { join } from "node:path";
import type { Adapter } from "../adapter.ts";

/** It has neither MCP nor hooks, so it is told nothing. Other clients hear of what it did. */
export const aider: Adapter = {
  id: "aider",
  title: "aider",
  files: () => ({ signs: [join(homedir(), ".aider")], program: "aider", servers: [] }),
  history: async () => (await import("./history.ts")).history,
};
