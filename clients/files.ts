import { existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";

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
