import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import type { ProjectRef } from "../core/model/caller.ts";
import { agentFileAt } from "./agent-files.ts";
import type { Entry, Input } from "./format.ts";

/** Where a rule file or a memory bank applies. */
export interface Scope {
  readonly project?: string;
  /** Within the project, such as `web/`. Empty for all of it. */
  readonly folder: string;
  /** What has to come before its memories. */
  readonly entries: readonly Entry[];
}

function folderWithin(root: string | undefined, folder: string): string {
  const path = root === undefined ? "" : relative(root, folder).replaceAll("\\", "/");
  return path === "" || path.split("/")[0] === ".." || isAbsolute(path) ? "" : `${path}/`;
}

function isRepository({ root }: ProjectRef): boolean {
  return root !== undefined && existsSync(join(root, ".git"));
}

/** An agent client's file belongs to the project that it lies in. Any other file has no scope. */
export function scopeOf(input: Input): Scope {
  const file = agentFileAt(input.address);
  if (!file) return { folder: "", entries: [] };
  // With the slash, an archive does not pass for a folder.
  const found = input.place && existsSync(`${file.folder}/`) ? input.resolveProject?.(file.folder) : undefined;
  const project = found && (file.marksProject || isRepository(found)) ? found : undefined;
  const folder = project
    ? folderWithin(project.root, realpathSync(file.folder))
    : folderWithin(input.root, file.folder);
  if (input.hasProject) return { folder, entries: [] };
  if (!project) {
    return { folder, entries: [{ notice: "These are global, unless --project names a project", about: input.name }] };
  }
  const { name, aliases } = project;
  const record = { type: "project" as const, name, aliases: [...aliases] };
  return {
    project: name,
    folder,
    entries: [
      { line: 1, record },
      { notice: `These go to the project ${name}`, about: input.name },
    ],
  };
}
