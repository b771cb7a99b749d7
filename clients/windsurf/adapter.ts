import { homedir } from "node:os";
import { join } from "node:path";
import { appDataFolder, xdgConfigFolder } from "../../platform/app-folders.ts";
import type { Adapter } from "../adapter.ts";

/** It is now Devin Desktop, whose default agent and whose older one each have a file. */
export const windsurf: Adapter = {
  id: "windsurf",
  title: "Windsurf",
  nicknames: ["devin"],
  files() {
    const devin = join(process.platform === "win32" ? appDataFolder() : xdgConfigFolder(), "devin");
    const signs = [devin, join(homedir(), ".codeium", "windsurf")];
    return { signs, program: "windsurf", servers: signs.map((folder) => ({ file: join(folder, "mcp_config.json") })) };
  },
};
