import { readdir, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { resolveProject } from "../../home/project.ts";
import { hasJson } from "../../transfer/format.ts";
import type { History, LeftOut, RecordedNote, RecordedSession } from "../adapter.ts";
import { filesIn, findFolder } from "../files.ts";
import { autoMemoryRef, readAutoMemory } from "./auto-memory.ts";
import { autoMemoryFolders, claudeFolder, couldLeadTo, folderNameOf } from "./folders.ts";
import { readTranscript, sessionIn } from "./transcript.ts";

export const history: History = {
  folders: () => [claudeFolder(), join(claudeFolder(), "projects")],
  recognises: (sample) =>
    hasJson(
      sample,
      (value) => "sessionId" in value && ("parentUuid" in value || ("message" in value && "type" in value)),
    ),
  async *read(path, leftOut, since) {
    if ((await stat(path)).isFile()) return yield await sessionIn(path, leftOut);
    const readFolders = new Set<string>();
    for (const folder of await projectFolders(resolve(path))) {
      if (since === undefined) yield* readProjectFolder(folder, readFolders, leftOut);
      else
        for (const file of await filesIn(folder, ".jsonl"))
          if (file.changedAt > since) yield await sessionIn(file.path);
    }
  },
  transcripts: {
    read: readTranscript,
    beside: async (path) => (basename(dirname(dirname(path))) === "projects" ? filesIn(dirname(path), ".jsonl") : []),
    sessionIn,
    notes: {
      folders: (path, project) => autoMemoryFolders(dirname(path), project),
      read: readAutoMemory,
      refOf: autoMemoryRef,
    },
  },
};

/** Folders that each hold one project's transcripts, given one of them, their parent, or Claude Code's own folder. */
async function projectFolders(path: string): Promise<string[]> {
  const names = await readdir(path);
  if (names.includes("projects")) return projectFolders(join(path, "projects"));
  // Claude Code's own folder has a history.jsonl of prompts, which is no transcript.
  if (path !== resolve(claudeFolder()) && names.some((name) => name.endsWith(".jsonl") || name === "memory"))
    return [path];
  return names.sort().map((name) => join(path, name));
}

async function* readProjectFolder(
  folder: string,
  readFolders: Set<string>,
  leftOut: LeftOut,
): AsyncGenerator<RecordedSession | RecordedNote> {
  let started: string | undefined;
  for (const { path } of await filesIn(folder, ".jsonl")) {
    const session = await sessionIn(path, leftOut);
    started ??= session.folder;
    yield session;
  }
  // Auto-memory outlives the transcripts that tell its project. The folder's name is that path, with its marks lost.
  const name = basename(folder);
  started ??= await findFolder(
    (path) => folderNameOf(path) === name,
    (path) => couldLeadTo(name, path),
  );
  for (const memoryFolder of autoMemoryFolders(folder, started === undefined ? undefined : resolveProject(started))) {
    if (readFolders.has(memoryFolder)) continue;
    readFolders.add(memoryFolder);
    for (const file of await filesIn(memoryFolder, ".md")) {
      const record = await readAutoMemory(file);
      if (record) yield { record, file: file.path, project: started ?? { name } };
    }
  }
}
