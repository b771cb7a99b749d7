/**
 * npm's `prepare` step, which builds the executable. Plain JavaScript, because Bun may not be there yet: a global
 * install from a git URL runs this in a clone with no dependencies. Installing them runs this step again.
 */
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

const command = existsSync("node_modules/bun")
  ? "npm run build"
  : "npm ci --global=false --location=project --include=dev";
process.exitCode = spawnSync(command, { shell: true, stdio: "inherit" }).status ?? 1;
