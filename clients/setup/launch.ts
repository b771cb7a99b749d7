import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { programsOnPath } from "../../platform/app-folders.ts";
import { selfCommand } from "../../platform/process.ts";

/** How a client starts this program. */
export interface Launch {
  readonly command: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

/** Clients do not pass on the shell's variables, so those that choose a store are written down. None is a secret. */
const CARRIED_PATHS = ["MEMORY_HOME", "MEMORY_MODEL_DIR"];
const CARRIED_NAMES = ["MEMORY_USER", "YOURMEMORY_USER"];

/** A package manager keeps each version in its own folder behind a link. The link survives an upgrade. */
function stablePath(executable: string): string {
  const real = realpathSync(executable);
  const links = [...programsOnPath("memory"), resolve(process.argv0)];
  return links.find((link) => existsSync(link) && realpathSync(link) === real) ?? executable;
}

export function currentLaunch(): Launch {
  const [program = process.execPath, ...rest] = selfCommand();
  const env: Record<string, string> = {};
  for (const name of [...CARRIED_PATHS, ...CARRIED_NAMES]) {
    const value = process.env[name];
    if (value) env[name] = CARRIED_PATHS.includes(name) ? resolve(value) : value;
  }
  return { command: rest.length === 0 ? [stablePath(program)] : [program, ...rest], env };
}

/** The names under which the executable is released, wherever an earlier setup found it. */
const OUR_FILE = /(?:^|[\\/])memory(?:-(?:linux|darwin|macos|windows|v?\d)[\w.-]*|\.exe)?$/;

/** Whether a command's last word before its arguments is this program. */
export function isOurProgram(word: string, launch: Launch): boolean {
  return OUR_FILE.test(word) || word === launch.command.at(-1);
}
