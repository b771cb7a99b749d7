import type { Context } from "../core/operation.ts";
import type { ProjectChoice } from "../core/projects/catalog.ts";
import { relativePath } from "../core/write/paths.ts";

/** The paths that are inside the project, relative to its root. The others would only tell of this machine. */
export function sendablePaths({ caller }: Context, paths: readonly string[], project?: ProjectChoice): string[] {
  const root = (typeof project === "object" ? project : caller.project)?.root;
  return paths.map((path) => relativePath(path, root)).filter((path) => !/^([/~]|[a-z]:|\.\.\/)/i.test(path));
}
