/** npm's `prepare` step, which builds the executable. It is plain JavaScript, because Bun may not be there yet. */
import { execSync, spawnSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, unlinkSync } from "node:fs";
import { join } from "node:path";

const isGlobal = process.env.npm_config_global === "true" || process.env.npm_config_location === "global";
const isInGitClone = Boolean(process.env._PACOTE_NO_PREPARE_);

/**
 * For a global install from a git URL, npm prepares its temporary clone with a second global install. That installs no
 * dependencies, and leaves a link to the clone where the package is about to be unpacked.
 * @returns {void}
 */
function removeLinkToClone() {
  const installed = join(execSync("npm root --global", { encoding: "utf8" }).trim(), "memory");
  if (!lstatSync(installed, { throwIfNoEntry: false })?.isSymbolicLink()) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

if (isGlobal && isInGitClone) removeLinkToClone();
// Installing the dependencies runs this step again.
const install = "npm ci --global=false --location=project --include=dev";
const command = existsSync("node_modules/bun") ? "npm run build" : install;
// Standard output is left to npm, whose `pack` prints the name of the tarball there.
process.exitCode = spawnSync(command, { shell: true, stdio: ["ignore", 2, 2] }).status ?? 1;
