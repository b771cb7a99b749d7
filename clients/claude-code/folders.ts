import { readdir, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import type { ProjectRef } from "../../core/model/caller.ts";
import { expandHome } from "../../platform/app-folders.ts";
import { readJson } from "../../platform/disk.ts";

export interface ChangedFile {
  readonly path: string;
  readonly size: number;
  readonly createdAt: number;
  readonly changedAt: number;
}

export function claudeFolder(): string {
  return process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
}

/** Undefined for anything but a plain file that is there. */
export async function describeFile(path: string): Promise<ChangedFile | undefined> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats?.isFile()) return undefined;
  return { path, size: stats.size, createdAt: stats.birthtimeMs || stats.mtimeMs, changedAt: stats.mtimeMs };
}

/** The files in a folder whose names end so, oldest first. A folder that is not there has none. */
export async function filesIn(folder: string, ending: string): Promise<ChangedFile[]> {
  const names = (await readdir(folder).catch(() => [])).filter((name) => name.endsWith(ending)).sort();
  const files = await Promise.all(names.map((name) => describeFile(join(folder, name))));
  return files.filter((file) => file !== undefined).sort((a, b) => a.createdAt - b.createdAt);
}

/** A project's shared settings are not asked: a cloned repository must not choose which of our folders is read. */
function configuredFolder(claude: string, root: string | undefined): string[] {
  const files = [...(root ? [join(root, ".claude", "settings.local.json")] : []), join(claude, "settings.json")];
  const setting = files
    .map((file) => readJson<{ autoMemoryDirectory?: unknown }>(file)?.autoMemoryDirectory)
    .find(Boolean);
  const folder = typeof setting === "string" ? expandHome(setting) : "";
  return isAbsolute(folder) ? [resolve(folder)] : [];
}

/** The name of the folder in which Claude Code keeps what belongs to a path. */
export function folderNameOf(path: string): string {
  return path.replace(/[^a-zA-Z0-9]/g, "-");
}

/** The folder that a project is checked out in. Linked worktrees give the main one's. */
function checkoutsOf(project: ProjectRef | undefined): string[] {
  return project?.aliases.flatMap((alias) => /^path:(.*)/s.exec(alias)?.[1] ?? []) ?? [];
}

/** Where a session's auto-memory may be. It follows the repository, so it is not always beside the transcript. */
export function autoMemoryFolders(transcriptFolder: string, project: ProjectRef | undefined): string[] {
  const projects = dirname(transcriptFolder);
  const folders = [
    join(transcriptFolder, "memory"),
    ...checkoutsOf(project).map((checkout) => join(projects, folderNameOf(checkout), "memory")),
    ...configuredFolder(dirname(projects), project?.root),
  ];
  return [...new Set(folders)];
}
