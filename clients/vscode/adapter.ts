import { join } from "node:path";
import { appDataFolder } from "../../platform/app-folders.ts";
import type { Adapter } from "../adapter.ts";

export const vsCode: Adapter = {
  id: "vscode",
  title: "VS Code",
  nicknames: ["code"],
  files() {
    const folder = join(appDataFolder(), "Code");
    return {
      signs: [folder],
      program: "code",
      servers: [{ file: join(folder, "User", "mcp.json"), at: () => ["servers"], fields: { type: "stdio" } }],
    };
  },
};
