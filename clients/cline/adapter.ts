import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { appDataFolder } from "../../platform/app-folders.ts";
import type { Adapter } from "../adapter.ts";
import { firstPresent } from "../files.ts";

export const cline: Adapter = {
  id: "cline",
  title: "Cline",
  files() {
    const [own, data, file] = ["DIR", "DATA_DIR", "MCP_SETTINGS_PATH"].map((name) =>
      process.env[`CLINE_${name}`]?.trim(),
    );
    const current = own || join(homedir(), ".cline");
    const older = join(appDataFolder(), "Code", "User", "globalStorage", "saoudrizwan.claude-dev");
    const folder =
      data || (own ? join(own, "data") : firstPresent(join(current, "data"), older, join(current, "data")));
    const settings = resolve(file || join(folder, "settings", "cline_mcp_settings.json"));
    return { signs: [current, older, folder, settings], program: "cline", servers: [{ file: settings }] };
  },
};
