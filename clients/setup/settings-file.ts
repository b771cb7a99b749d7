import {
  accessSync,
  constants,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { codeOf } from "../../core/errors.ts";
import { replaceFile } from "../../platform/disk.ts";

/** A file's text, with its byte order mark if it has one. Undefined when there is no such file. */
export function readSettingsFile(path: string): string | undefined {
  try {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(readFileSync(path));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error instanceof TypeError ? new Error("it is not UTF-8 text") : error;
  }
}

/** Dotfiles are often links into a repository. The link stays, and what it points to is changed. */
function targetOf(path: string): string {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? targetOf(resolve(realpathSync(dirname(path)), readlinkSync(path))) : path;
}

/** Removes a file that setup made. A link to it was there before, so it stays. */
export function removeSettingsFile(path: string): void {
  rmSync(targetOf(path));
}

/** Replaces a file whole or not at all. It gets the permissions of `like`; failing that, it is owner-only. */
export function writeSettingsFile(path: string, text: string, like = path): void {
  const target = targetOf(path);
  if (statSync(target, { throwIfNoEntry: false })) accessSync(target, constants.W_OK);
  const mode = statSync(like, { throwIfNoEntry: false })?.mode ?? 0o600;
  mkdirSync(dirname(target), { recursive: true });
  replaceFile(target, text, { mode });
}
