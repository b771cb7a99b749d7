import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, resolve, sep } from "node:path";
import type { ProjectRef } from "../../core/caller.ts";
import type { Settings } from "../../daemon/settings.ts";

function real(path: string): string {
  return existsSync(path) ? realpathSync(path) : resolve(path);
}

/** Whether sessions in a folder are captured. An exclusion is a project's name, or a folder with all that is under it. */
export function isCaptured(
  { capture, capture_exclude }: Settings,
  folder: string,
  project: ProjectRef | undefined,
): boolean {
  const checkouts = project?.aliases
    .filter((alias) => alias.startsWith("path:"))
    .map((alias) => alias.slice("path:".length));
  const excludes = (given: string): boolean => {
    const entry = given.trim().replace(/^~(?=$|[\\/])/, () => homedir());
    if (!isAbsolute(entry)) return entry.toLowerCase() === project?.name.toLowerCase();
    return [real(folder), ...(checkouts ?? [])].some((path) => (path + sep).startsWith(real(entry) + sep));
  };
  return capture && !capture_exclude.some(excludes);
}
