import { readFileSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";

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

function readOrEmpty(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

/** A linked worktree shares the auto-memory of the main one, which its `.git` file points into. */
function mainWorktree(root: string): string {
  const main = /^gitdir: (.+)[\\/]\.git[\\/]worktrees[\\/]/.exec(readOrEmpty(join(root, ".git")))?.[1];
  return main ? resolve(root, main) : root;
}

/** A project's shared settings are not asked: a cloned repository must not choose which of our folders is read. */
function configuredFolder(claude: string, root: string | undefined): string | undefined {
  const files = [...(root ? [join(root, ".claude", "settings.local.json")] : []), join(claude, "settings.json")];
  const setting = files
    .map((file) => /"autoMemoryDirectory"\s*:\s*"([^"]+)"/.exec(readOrEmpty(file))?.[1])
    .find(Boolean);
  const folder = setting?.replace(/^~(?=[\\/])/, () => homedir());
  return folder && isAbsolute(folder) ? resolve(folder) : undefined;
}

/** Where a session's auto-memory may be. It follows the repository, so it is not always beside the transcript. */
export function autoMemoryFolders(transcriptFolder: string, root: string | undefined): string[] {
  const projects = dirname(transcriptFolder);
  const folders = [
    join(transcriptFolder, "memory"),
    root && join(projects, mainWorktree(root).replace(/[^a-zA-Z0-9]/g, "-"), "memory"),
    configuredFolder(dirname(projects), root),
  ];
  return [...new Set(folders.filter((folder): folder is string => Boolean(folder)))];
}
