import { closeSync, existsSync, openSync, readSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { isAbsolute, join, resolve } from "node:path";

export interface ChangedFile {
  readonly path: string;
  readonly size: number;
  readonly createdAt: number;
  readonly changedAt: number;
}

/** The first that is there, else the last. */
export function firstPresent(...paths: [...string[], string]): string {
  return paths.find((path) => existsSync(path)) ?? String(paths.at(-1));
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

/** Searches down from the root for a folder that a client knows only by a name made from its path. */
export async function findFolder(
  isIt: (path: string) => boolean,
  couldHoldIt: (path: string) => boolean,
  path = resolve("/"),
): Promise<string | undefined> {
  if (isIt(path)) return path;
  if (!couldHoldIt(path)) return undefined;
  for (const child of await readdir(path).catch(() => [])) {
    const found = await findFolder(isIt, couldHoldIt, join(path, child));
    if (found) return found;
  }
  return undefined;
}

/** The path that a hook's payload gives for its transcript, if the daemon can use it. */
export function transcriptIn(value: unknown): string | undefined {
  return typeof value === "string" && isAbsolute(value) ? value : undefined;
}

/** A file's first few kilobytes. Empty if it cannot be read. */
export function startOfFile(path: string): string {
  try {
    const [file, bytes] = [openSync(path, "r"), Buffer.alloc(4096)];
    const length = readSync(file, bytes);
    closeSync(file);
    return bytes.toString("utf8", 0, length);
  } catch {
    return "";
  }
}
