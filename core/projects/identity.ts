/**
 * Which project a folder belongs to. A project has aliases of four sorts, and so has a folder:
 *
 *     remote:github.com/acme/shop   its repository's remote
 *     origin:/srv/git/shop          a remote that is a folder
 *     path:/home/dana/shop          a checkout or a worktree
 *     commit:4f9c2e7…               its first commit
 *
 * Clones of one template have the same first commit. So a commit only confirms that a folder is still the same
 * repository, or finds one whose folder has moved.
 */
import type { ProjectRef } from "../model/caller.ts";
import type { Catalog, Project } from "../ports/store.ts";

type Sort = "remote" | "origin" | "path" | "commit";
type Aliased = Pick<Project, "aliases">;

export type Folder = Pick<Project, "name" | "aliases"> & Pick<ProjectRef, "loose">;

export function ofSort(sort: Sort, aliases: readonly string[]): string[] {
  return aliases.filter((alias) => alias.startsWith(`${sort}:`));
}

/** Whether several projects may have this alias. */
export function isShared(alias: string): boolean {
  return alias.startsWith("commit:");
}

export function isTrunk(branch: string | null): boolean {
  return branch === null || /^(?:main|master|trunk|develop|dev)$/.test(branch);
}

/** The known project that a folder belongs to. One that has only a name so far is taken to be the folder of that name. */
export function findProject({ projects }: Pick<Catalog, "projects">, folder: Folder): Project | undefined {
  const holding = (alias: string): Project[] => [...projects.values()].filter(({ aliases }) => aliases.includes(alias));
  const [paths, origins] = [ofSort("path", folder.aliases), ofSort("origin", folder.aliases)];
  const named = projects.get(folder.name);
  return [
    ...ofSort("remote", folder.aliases).flatMap(holding),
    ...paths.flatMap(holding).filter((project) => !isOtherRepository(project, folder)),
    ...origins.flatMap((origin) => [origin, origin.replace("origin:", "path:")]).flatMap(holding),
    // A team's server is told one alias, and never a path.
    ...(paths.length === 0 ? folder.aliases.flatMap(holding) : []),
    ...(folder.loose ? foldersAbove(paths[0] ?? "").flatMap(holding) : []),
    ...(named && (named.aliases.length === 0 || folder.aliases.length === 0) ? [named] : []),
  ][0];
}

/** Nearest first. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/[\\/]/g)].map(({ index }) => path.slice(0, index)).reverse();
}

/** The same first commit, and no remotes that tell them apart. */
export function hasSameHistory(project: Aliased, folder: Aliased): boolean {
  return agree("commit", project, folder) === true && agree("remote", project, folder) !== false;
}

/** A folder can be reused for another repository, and a repository can get another remote. */
function isOtherRepository(project: Aliased, folder: Aliased): boolean {
  return (agree("commit", project, folder) ?? agree("remote", project, folder)) === false;
}

/** Undefined unless both have an alias of the sort. */
function agree(sort: Sort, one: Aliased, other: Aliased): boolean | undefined {
  const [ours, theirs] = [ofSort(sort, one.aliases), ofSort(sort, other.aliases)];
  return ours.length > 0 && theirs.length > 0 ? ours.some((alias) => theirs.includes(alias)) : undefined;
}
