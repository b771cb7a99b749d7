/** The notes in a checkout. This runs ahead of every recall and hook, so a file is read only when it has changed. */
import { type Dirent, lstatSync, readdirSync, readFileSync, type Stats } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../core/errors.ts";
import type { Note } from "./note-file.ts";

export const NOTES_FOLDER = ".agent-memory";
export const NOTE_LIMITS = { bytes: 16_000, files: 500 };
/** A file that is written twice within a tick of the file system's clock looks unchanged. */
const TICK_MS = 2000;
const REMEMBERED_CHECKOUTS = 50;

export interface NoteFile extends Note {
  /** From the checkout's root. */
  path: string;
  fingerprint: string;
}

export interface NotesFolder {
  notes: NoteFile[];
  /** What was passed over, and why. */
  problems: string[];
}

interface Reading {
  version: string | undefined;
  /** The note, or what is wrong with its file. */
  outcome: NoteFile | string;
}

/** By checkout, the one used longest ago first, and then by path. */
const readings = new Map<string, Map<string, Reading>>();

export async function readNotesFolder(root: string): Promise<NotesFolder> {
  const found: NotesFolder = { notes: [], problems: [] };
  const [before, now] = [readings.get(root), new Map<string, Reading>()];
  readings.delete(root);
  for (const [path, stats] of entriesUnder(root, found.problems)) {
    const version = `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
    const known = before?.get(path);
    const outcome = known?.version === version ? known.outcome : await read(root, path, stats);
    now.set(path, { version: Math.abs(Date.now() - stats.ctimeMs) < TICK_MS ? undefined : version, outcome });
    if (typeof outcome === "string") found.problems.push(`${path}: ${outcome}`);
    else found.notes.push(outcome);
  }
  if (now.size > 0) readings.set(root, now);
  for (const oldest of [...readings.keys()].slice(0, -REMEMBERED_CHECKOUTS)) readings.delete(oldest);
  return found;
}

/** The Markdown files and the links. No link is followed, since a repository could point one at any file of the person's. */
function* entriesUnder(root: string, problems: string[]): Generator<[string, Stats]> {
  const paths = [NOTES_FOLDER];
  for (const path of paths) {
    try {
      const stats = lstatSync(join(root, path), { throwIfNoEntry: false });
      if (stats && !stats.isDirectory()) yield [path, stats];
      if (!stats?.isDirectory()) continue;
      const names = readdirSync(join(root, path), { withFileTypes: true })
        .filter(isWanted)
        .map(({ name }) => name);
      const room = NOTE_LIMITS.files + 1 - paths.length;
      if (names.length > room) problems.push(`${path}: only ${NOTE_LIMITS.files} files are read. Delete some.`);
      paths.push(
        ...names
          .sort()
          .slice(0, room)
          .map((name) => `${path}/${name}`),
      );
    } catch (error) {
      problems.push(`${path}: ${messageOf(error)}`);
    }
  }
}

function isWanted(entry: Dirent): boolean {
  return !/^(\.|readme\.md$)/i.test(entry.name) && (!entry.isFile() || /\.md$/i.test(entry.name));
}

async function read(root: string, path: string, stats: Stats): Promise<NoteFile | string> {
  if (!stats.isFile()) return "it is a link or a device, and is not followed. Put the file itself there.";
  if (path === NOTES_FOLDER) return "it is not a folder. Give that file another name.";
  if (stats.size > NOTE_LIMITS.bytes) return `it is over the limit of ${NOTE_LIMITS.bytes / 1000} kB. Split it.`;
  try {
    const bytes = readFileSync(join(root, path));
    const { fingerprintOf, readNote } = await import("./note-file.ts");
    const note = await readNote(bytes);
    return { ...note, path, fingerprint: fingerprintOf(note) };
  } catch (error) {
    return messageOf(error);
  }
}
