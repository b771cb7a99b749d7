import { readdir, stat } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { recordOf } from "../../core/capture/message.ts";
import { MemoryError } from "../../core/errors.ts";
import type { ProjectRef } from "../../core/model/caller.ts";
import type { MemoryRecord, TransferRecord } from "../../core/model/records.ts";
import { resolveProject } from "../../home/project.ts";
import { readSettings } from "../../home/settings.ts";
import { isExcluded } from "../hooks/opt-out.ts";
import { readAutoMemory } from "./auto-memory.ts";
import { autoMemoryFolders, claudeFolder, filesIn, folderNameOf } from "./folders.ts";
import { readTranscript } from "./transcript.ts";

/** A record, and where it was found. */
export interface Found {
  readonly record: MemoryRecord;
  readonly file: string;
  readonly project: ProjectRef | undefined;
}

/** Folders that each hold one project's transcripts, given one of them, their parent, or Claude Code's own folder. */
async function projectFolders(path: string): Promise<string[]> {
  const names = await readdir(path);
  if (names.includes("projects")) return projectFolders(join(path, "projects"));
  if (names.some((name) => name.endsWith(".jsonl") || name === "memory")) return [path];
  return names.sort().map((name) => join(path, name));
}

/** A session belongs to the folder that it started in. Lines that a fork copied count once, by `seen`. */
async function* readSession(file: string, seen: Set<string>): AsyncGenerator<Found> {
  let session: { thread: string; project: ProjectRef | undefined } | undefined;
  for await (const message of readTranscript(file)) {
    session ??= {
      thread: message.session ?? basename(file, ".jsonl"),
      project: message.cwd ? resolveProject(message.cwd) : undefined,
    };
    if (message.uuid && seen.has(message.uuid + message.at)) continue;
    if (message.uuid) seen.add(message.uuid + message.at);
    const { thread, project } = session;
    yield { record: recordOf(message, thread, project?.name ?? null), file, project };
  }
}

async function* readProjectFolder(folder: string, readFolders: Set<string>): AsyncGenerator<Found> {
  const seen = new Set<string>();
  let project: ProjectRef | undefined;
  for (const { path } of await filesIn(folder, ".jsonl")) {
    for await (const found of readSession(path, seen)) {
      project ??= found.project;
      yield found;
    }
  }
  project ??= await projectNamedBy(folder);
  for (const memoryFolder of autoMemoryFolders(folder, project)) {
    if (readFolders.has(memoryFolder)) continue;
    readFolders.add(memoryFolder);
    for (const file of await filesIn(memoryFolder, ".md")) {
      const record = await readAutoMemory(file, project?.name ?? null);
      if (record) yield { record, file: file.path, project };
    }
  }
}

/** Auto-memory outlives the transcripts that tell its project. The folder's name is that path, with its marks lost. */
async function projectNamedBy(folder: string): Promise<ProjectRef | undefined> {
  const name = basename(folder);
  const follow = async (path: string): Promise<string | undefined> => {
    const written = folderNameOf(path);
    if (written === name) return path;
    if (!name.startsWith(written)) return undefined;
    for (const child of await readdir(path).catch(() => [])) {
      const found = await follow(join(path, child));
      if (found) return found;
    }
    return undefined;
  };
  const path = await follow(resolve("/"));
  return path ? resolveProject(path) : { name, aliases: [] };
}

/** Everything said, and every auto-memory file, under a transcript, a project's folder or Claude Code's own. */
export async function* walkHistory(path: string = claudeFolder()): AsyncGenerator<Found> {
  const stats = await stat(path).catch(() => undefined);
  if (!stats) {
    throw new MemoryError("not_found", `Cannot read Claude Code's history: ${path} is not there. Name its folder.`);
  }
  if (stats.isFile()) return yield* readSession(path, new Set());
  const readFolders = new Set<string>();
  for (const folder of await projectFolders(resolve(path))) yield* readProjectFolder(folder, readFolders);
}

/**
 * The history as records to import, with the refs that live capture gives, so that neither doubles the other.
 * Projects that opted out of capture are left out.
 */
export async function* readHistory(path?: string): AsyncIterable<TransferRecord> {
  const { capture_exclude } = await readSettings();
  /** By strongest alias. Records name their project, so two that share a name must be told apart here. */
  const names = new Map<string, string>();
  for await (const { record, project } of walkHistory(path)) {
    if (isExcluded(capture_exclude, project?.root, project)) continue;
    const key = project?.aliases[0] ?? project?.name;
    if (project && key && !names.has(key)) {
      const taken = new Set(names.values());
      let name = project.name;
      for (let n = 2; taken.has(name); n++) name = `${project.name}-${n}`;
      names.set(key, name);
      yield { type: "project", name, aliases: project.aliases };
    }
    yield { ...record, project: key && names.get(key) };
  }
}
