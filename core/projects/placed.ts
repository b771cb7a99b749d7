import type { ProjectRef } from "../model/caller.ts";
import type { Context } from "../operation.ts";
import type { Folders } from "../ports/ports.ts";
import type { Catalog } from "../ports/store.ts";
import { findProject, foldersAbove, hasSameHistory, ofSort } from "./identity.ts";

/** Completes the caller's folder with what takes both the catalog and the disk to know. Mostly it is complete. */
export async function placed(context: Context): Promise<Context> {
  const { caller, ports, space } = context;
  if (caller.project?.root === undefined || caller.channel === "http") return context;
  const { catalog } = await space.read();
  const project = caller.project.loose
    ? projectAbove(catalog, caller.project)
    : afterMove(catalog, await withRootCommit(catalog, caller.project, ports.folders), ports.folders);
  return { ...context, caller: { ...caller, project } };
}

/** A subfolder of a project without git is that project, and its files' paths start at that project's root. */
function projectAbove(catalog: Catalog, folder: ProjectRef): ProjectRef {
  const known = findProject(catalog, folder);
  if (!known || known.aliases.includes(folder.aliases[0])) return folder;
  const path = foldersAbove(folder.aliases[0]).find((alias) => known.aliases.includes(alias));
  return path ? { ...folder, root: path.slice("path:".length) } : folder;
}

/** The commit is what keeps a project through a new remote. It is looked up once, and then the project has it. */
async function withRootCommit(catalog: Catalog, folder: ProjectRef, folders: Folders): Promise<ProjectRef> {
  const [remote] = ofSort("remote", folder.aliases);
  const known = findProject(catalog, folder)?.aliases ?? [];
  if (!remote || !folder.root || (known.includes(remote) && ofSort("commit", known).length > 0)) return folder;
  const commit = await folders.rootCommit(folder.root, remote);
  return commit ? { ...folder, aliases: [...folder.aliases, `commit:${commit}`] } : folder;
}

/** A project with this history whose folders are all gone has moved here, or is another machine's. */
function afterMove(catalog: Catalog, folder: ProjectRef, { exists }: Folders): ProjectRef {
  if (findProject(catalog, folder)) return folder;
  const homeless = [...catalog.projects.values()].filter(
    (project) =>
      hasSameHistory(project, folder) &&
      !ofSort("path", project.aliases).some((path) => exists(path.slice("path:".length))),
  );
  const moved = homeless.length === 1 ? homeless[0] : homeless.find(({ name }) => name === folder.name);
  return moved ? { ...folder, aliases: [...folder.aliases, ...ofSort("path", moved.aliases)] } : folder;
}
