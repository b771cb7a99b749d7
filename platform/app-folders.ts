import { accessSync, constants, existsSync, readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join } from "node:path";

/** Reads a leading `~` as a shell would. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => homedir());
}

/** Where command-line programs keep their settings, on every system. */
export function xdgConfigFolder(): string {
  return process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
}

/** Where desktop applications keep theirs. */
export function appDataFolder(): string {
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support");
  if (process.platform === "win32") return process.env.APPDATA || join(homedir(), "AppData", "Roaming");
  return xdgConfigFolder();
}

/** What a Windows application that was installed as an MSIX package has in place of `appDataFolder`. */
export function packagedAppDataFolders(name: string): string[] {
  const packages = process.env.LOCALAPPDATA && join(process.env.LOCALAPPDATA, "Packages");
  if (!packages || !existsSync(packages)) return [];
  return readdirSync(packages)
    .filter((each) => each.startsWith(`${name}_`))
    .map((each) => join(packages, each, "LocalCache", "Roaming"));
}

export function zedFolder(): string {
  if (process.platform === "darwin") return join(homedir(), ".config", "zed");
  return join(appDataFolder(), process.platform === "win32" ? "Zed" : "zed");
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** Every program of that name on the PATH, in its order. */
export function programsOnPath(name: string): string[] {
  const endings = process.platform === "win32" ? [".exe", ".cmd"] : [""];
  const folders = (process.env.PATH ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.flatMap((folder) => endings.map((ending) => join(folder, name + ending))).filter(isProgram);
}
