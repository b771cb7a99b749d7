import { chmodSync, rmSync } from "node:fs";
import type { Launch } from "./launch.ts";
import type { Part } from "./part.ts";
import { readSettingsFile, removeSettingsFile, writeSettingsFile } from "./settings-file.ts";

const BOM = "\uFEFF";

/** One file, and all that setup may put into it. */
export interface Target {
  readonly file: string;
  readonly parts: readonly Part[];
  /** Those of the parts that should be there afterwards. None, to remove them all; otherwise the rest is left be. */
  readonly wanted: readonly Part[];
}

/** Undefined stands for a file that is not there. */
export interface Change {
  readonly before: string | undefined;
  readonly after: string | undefined;
  /** The file without anything of ours. It is kept as the backup. */
  readonly original: string | undefined;
}

export function backupOf(file: string): string {
  return `${file}.memory-backup`;
}

function applied(text: string, parts: readonly Part[], action: "add" | "remove", launch: Launch): string {
  const mark = text.startsWith(BOM) ? BOM : "";
  return mark + parts.reduce((edited, part) => part[action](edited, launch), text.slice(mark.length));
}

/**
 * The file as it would be had setup never run. Cutting our entries out cannot tell an empty table that was there from
 * one that we made, so the backup is preferred whenever nothing else has changed since.
 */
function withoutOurs({ file, parts }: Target, text: string, launch: Launch): string | undefined {
  const remove = (from: string): string => applied(from, parts.toReversed(), "remove", launch);
  if (remove(text) === text) return text;
  const backup = readSettingsFile(backupOf(file));
  const rest = (from: string): string => remove(applied(from, parts, "add", launch));
  return rest(backup ?? parts[0]?.blank ?? "") === rest(text) ? backup : remove(text);
}

/** What would become of a file now. Throws when it cannot be read or edited. */
export function changeFor(target: Target, launch: Launch): Change {
  const before = readSettingsFile(target.file);
  const original = before === undefined ? undefined : withoutOurs(target, before, launch);
  if (target.wanted.length === 0) return { before, after: original, original };
  return { before, after: applied(before ?? target.parts[0]?.blank ?? "", target.wanted, "add", launch), original };
}

/** Reads the file afresh, as its client may have written to it meanwhile. False if it was as wanted. */
export function applyChange(target: Target, launch: Launch): boolean {
  const { file } = target;
  const { before, after, original } = changeFor(target, launch);
  if (before === after) return false;
  const removing = target.wanted.length === 0;
  if (!removing && original !== undefined) writeSettingsFile(backupOf(file), original, file);
  if (after === undefined) removeSettingsFile(file);
  else writeSettingsFile(file, after);
  if (target.wanted.some(({ isProgram }) => isProgram)) chmodSync(file, 0o700);
  if (removing || original === undefined) rmSync(backupOf(file), { force: true });
  return true;
}
