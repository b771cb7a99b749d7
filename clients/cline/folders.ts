import { homedir } from "node:os";
import { join } from "node:path";
import { appDataFolder } from "../../platform/app-folders.ts";

export function variable(name: string): string | undefined {
  return process.env[`CLINE_${name}`]?.trim() || undefined;
}

export function clineFolder(): string {
  return variable("DIR") ?? join(homedir(), ".cline");
}

export function dataFolder(): string {
  return variable("DATA_DIR") ?? join(clineFolder(), "data");
}

export function sessionsFolder(): string {
  return variable("SESSION_DATA_DIR") ?? join(dataFolder(), "sessions");
}

/** Where the extension kept everything before it shared the command line's folder. */
export function extensionFolder(editor = "Code"): string {
  return join(appDataFolder(), editor, "User", "globalStorage", "saoudrizwan.claude-dev");
}
