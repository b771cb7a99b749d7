import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve, sep } from "node:path";
import type { ProjectRef } from "../../core/model/caller.ts";
import { expandHome } from "../../platform/app-folders.ts";
import { readJson } from "../../platform/disk.ts";

const LONGEST_NAME = 200;

export function claudeFolder(): string {
  return process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude");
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

function spelt(path: string): string {
  return path.replace(/[^a-zA-Z0-9]/g, "-");
}

/** The name of the folder in which Claude Code keeps what belongs to a path. A long one is cut, and ends in a hash. */
export function folderNameOf(path: string): string {
  if (path.length <= LONGEST_NAME) return spelt(path);
  let hash = 0;
  for (let at = 0; at < path.length; at++) hash = (Math.imul(hash, 31) + path.charCodeAt(at)) | 0;
  return `${spelt(path).slice(0, LONGEST_NAME)}-${Math.abs(hash).toString(36)}`;
}

/** Whether the path that a folder's name stands for may lie under `path`. A cut name is followed only so deep. */
export function couldLeadTo(name: string, path: string): boolean {
  return name.startsWith(spelt(path).slice(0, LONGEST_NAME)) && path.slice(LONGEST_NAME).split(sep).length <= 8;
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
