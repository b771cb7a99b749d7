import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, resolve, sep } from "node:path";
import type { ProjectRef } from "../core/model/caller.ts";
import { expandHome } from "../platform/app-folders.ts";

function real(path: string): string {
  return existsSync(path) ? realpathSync(path) : resolve(path);
}

/** An exclusion is a project's name, or a folder with all that is under it and their worktrees. */
export function isExcluded(
  exclusions: readonly string[],
  folder: string | undefined,
  project: ProjectRef | undefined,
): boolean {
  return exclusions.some((given) => {
    const entry = expandHome(given.trim());
    if (!isAbsolute(entry)) return entry.toLowerCase() === project?.name.toLowerCase();
    const places = [...(folder ? [`path:${real(folder)}`] : []), ...(project?.aliases ?? [])];
    return places.some((place) => (place + sep).startsWith(`path:${real(entry)}${sep}`));
  });
}
