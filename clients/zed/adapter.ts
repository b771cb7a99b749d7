import { join } from "node:path";
import { zedFolder } from "../../platform/app-folders.ts";
import type { Adapter } from "../adapter.ts";

export const zed: Adapter = {
  id: "zed",
  title: "Zed",
  files: () => ({
    signs: [zedFolder()],
    program: "zed",
    servers: [{ file: join(zedFolder(), "settings.json"), at: () => ["context_servers"] }],
  }),
};
