import { existsSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { expandHome, programsOnPath } from "../../platform/app-folders.ts";
import { selfCommand } from "../../platform/process.ts";
import { WITHOUT_BUN_VARIABLES } from "../../platform/shell.ts";

/** How a client starts this program. */
export interface Launch {
  readonly command: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

/** Clients do not pass on the shell's variables, so these, which choose a store, are written into their settings. */
const CARRIED = ["MEMORY_HOME", "MEMORY_MODEL_DIR"];
/** These choose a store too, but hold secrets. */
const NOT_CARRIED = ["MEMORY_DATABASE_URL", "MEMORY_NEO4J_URI", "MEMORY_API_KEY"];
const PASSING_FOLDER = /[\\/](?:Downloads|_npx)[\\/]/;

/** A package manager keeps each version in its own folder behind a link. The link survives an upgrade. */
function stablePath(executable: string): string {
  const real = realpathSync(executable);
  const links = [...programsOnPath("memory"), resolve(process.argv0)];
  return links.find((link) => existsSync(link) && realpathSync(link) === real) ?? executable;
}

/** This program, with the store that it is using now. */
export function currentLaunch(user?: string): Launch {
  const [program, ...rest] = selfCommand();
  const env: Record<string, string> = { ...WITHOUT_BUN_VARIABLES, ...(user && { MEMORY_USER: user }) };
  for (const name of CARRIED) {
    const path = process.env[name];
    if (path) env[name] = resolve(expandHome(path));
  }
  return { command: rest.length === 0 ? [stablePath(program)] : [program, ...rest], env };
}

/** Why a client that is set up so may not do what the person expects. */
export function launchWarnings({ command: [program] }: Launch): string[] {
  const secrets = NOT_CARRIED.filter((name) => process.env[name]);
  return [
    ...secrets.map(
      (name) => `${name} is not written into clients' settings. Put it in config.toml, so that they use it too.`,
    ),
    ...(PASSING_FOLDER.test(program)
      ? [`${program} may not stay there. Move it to a folder on your PATH, and run setup again.`]
      : []),
  ];
}

/** The names under which the executable is released, wherever an earlier setup found it. */
const OUR_FILE = /(?:^|[\\/])memory(?:-(?:linux|darwin|macos|windows|v?\d)[\w.-]*|\.exe)?$/;

/** Whether a command's last word before its arguments is this program. */
export function isOurProgram(word: string, launch: Launch): boolean {
  return OUR_FILE.test(word) || word === launch.command.at(-1);
}
