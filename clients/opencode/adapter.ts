import { homedir } from "node:os";
import { join } from "node:path";
import { xdgConfigFolder } from "../../platform/app-folders.ts";
import type { Adapter, ServerFile } from "../adapter.ts";
import { firstPresent } from "../files.ts";
import { isTable, valueAt } from "../setup/formats/format.ts";

export const openCode: Adapter = {
  id: "opencode",
  title: "OpenCode",
  files() {
    const folder = join(xdgConfigFolder(), "opencode");
    const agents = join(folder, "AGENTS.md");
    const server: ServerFile = {
      file: firstPresent(join(folder, "opencode.jsonc"), join(folder, "opencode.json")),
      // Version 2 nests the servers, and still reads version 1's layout.
      at: (root) => (isTable(valueAt(root, ["mcp", "servers"])) ? ["mcp", "servers"] : ["mcp"]),
      joined: true,
      fields: { type: "local" },
    };
    // It reads Claude Code's instructions while it has none of its own. A new file would hide them.
    const instructions = firstPresent(agents, join(homedir(), ".claude", "CLAUDE.md"), agents);
    return { signs: [folder], program: "opencode", servers: [server], instructions };
  },
};
