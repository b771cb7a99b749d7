import { homedir } from "node:os";
import { join } from "node:path";
import type { Adapter } from "../adapter.ts";
import { firstPresent } from "../files.ts";

export const continueDev: Adapter = {
  id: "continue",
  title: "Continue",
  files() {
    const folder = process.env.CONTINUE_GLOBAL_DIR || join(homedir(), ".continue");
    // A new config.yaml would take the place of an older config.json, so without one the entry gets a file of its own.
    const own = join(folder, "mcpServers", "memory.yaml");
    const blank = "name: Memory\nversion: 1.0.0\nschema: v1\n";
    const file = firstPresent(own, join(folder, "config.yaml"), own);
    return {
      signs: [folder],
      servers: [{ file, format: "yaml", listed: true, blank }],
      nextStep: "reload it and use agent mode",
    };
  },
};
