import { existsSync } from "node:fs";
import { join } from "node:path";
import { appDataFolder, packagedAppDataFolders } from "../../platform/app-folders.ts";
import type { Adapter } from "../adapter.ts";

export const claudeDesktop: Adapter = {
  id: "claude-desktop",
  title: "Claude Desktop",
  files() {
    const packaged = packagedAppDataFolders("Claude").map((folder) => join(folder, "Claude"));
    const signs = [...packaged, join(appDataFolder(), "Claude")];
    // A package's own file hides the usual one, so it is not made while the person's servers are in that.
    const files = signs.map((folder) => join(folder, "claude_desktop_config.json"));
    const present = files.filter((file) => existsSync(file));
    const servers = (present.length > 0 ? present : [files[0]]).map((file) => ({ file }));
    return { signs, servers, nextStep: "quit it fully and open it again" };
  },
};
