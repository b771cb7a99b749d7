/** Finds the files of a history under a folder. */
import { readdir } from "node:fs/promises";
import { dirname, isAbsolute, join, resolve } from "node:path";
import type { SessionEvent } from "../../core/capture/events.ts";
import { messageOf } from "../../core/errors.ts";
import { resolveProject } from "../../home/project.ts";
import type { History, LeftOut, RecordedSession } from "../adapter.ts";
import { type ChangedFile, describeFile } from "../files.ts";

export interface Layout {
  /** Matches the path, with `/`, of a file that may hold sessions. A file that is named itself need not match. */
  readonly files: RegExp;
  /** In a folder that has any of these, no other is looked into. */
  readonly within: readonly string[];
  /** Large folders of other things. */
  readonly passOver?: readonly string[];
  /** How many folders down from the client's own a file may lie. */
  readonly depth: number;
  sessionsIn(file: string, leftOut: LeftOut, since: number): AsyncIterable<RecordedSession>;
}

export function readerOf(layout: Layout): History["read"] {
  return async function* (given, leftOut, since = 0) {
    const named = await describeFile(resolve(given));
    const files = named ? [named] : await filesUnder(resolve(given), layout, layout.depth);
    for (const { path, changedAt } of files.sort((a, b) => a.createdAt - b.createdAt)) {
      // A database that is open has its latest changes beside it.
      if (changedAt <= since && ((await describeFile(`${path}-wal`))?.changedAt ?? 0) <= since) continue;
      try {
        yield* layout.sessionsIn(path, leftOut, since);
      } catch (error) {
        leftOut("the rest of files that could not be read", `${path} (${messageOf(error)})`);
      }
    }
  };
}

async function filesUnder(folder: string, layout: Layout, depth: number): Promise<ChangedFile[]> {
  const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
  const folders = entries
    .filter((entry) => !entry.isFile() && ![...(layout.passOver ?? []), "node_modules"].includes(entry.name))
    .map(({ name }) => name);
  const known = folders.filter((name) => layout.within.includes(name));
  const paths = entries.map(({ name }) => join(folder, name)).sort();
  const files = await Promise.all(
    paths.filter((path) => layout.files.test(path.replaceAll("\\", "/"))).map(describeFile),
  );
  const found = files.filter((file) => file !== undefined);
  for (const name of depth === 0 ? [] : (known.length > 0 ? known : folders).sort())
    for (const file of await filesUnder(join(folder, name), layout, depth - 1)) found.push(file);
  return found;
}

/** A tool names a file from the session's folder, which may be below the project's root. */
export function inFolder(folder: string | undefined, event: SessionEvent): SessionEvent {
  const isRelative = "path" in event && !isAbsolute(event.path) && !/^(?:[a-z]:|~)/i.test(event.path);
  return folder && isRelative ? { ...event, path: join(folder, event.path) } : event;
}

/** For a client that keeps only a hash or a respelling of its folder: the first that fits, at or above one of the paths. */
export function folderAmong(paths: readonly string[], fits: (folder: string) => boolean): string | undefined {
  const around = (path: string): string[] => (dirname(path) === path ? [] : [path, ...around(dirname(path))]);
  return paths
    .filter((path) => isAbsolute(path) && path.length < 1000)
    .flatMap(around)
    .find(fits);
}

/** Where a history that lies in each project is looked for. */
export function projectRoot(folder = process.cwd()): string {
  return resolveProject(folder, { quick: true })?.root ?? folder;
}
