import { createReadStream } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join } from "node:path";
import { MemoryError, messageOf } from "../core/errors.ts";
import { causeOf } from "./cause.ts";
import type { Scratch } from "./input/scratch.ts";
import { fileSource, headOf, type Source } from "./input/source.ts";
import { zipMembers } from "./input/zip.ts";

export interface Located {
  readonly source: Source;
  readonly place?: string;
}

export interface LocateOptions {
  readonly scratch: Scratch;
  /** With `about`, the notice is the start of a list: see `Notices`. */
  onNotice(message: string, about?: string): void;
}

/** Settings, version control and installed packages, which a vault or repository holds besides its notes. */
const PASSED_OVER = /^(?:\.(?!cursorrules$)|node_modules$|__MACOSX$)/;

function isPassedOver(name: string): boolean {
  return name.split("/").some((part) => part !== "." && PASSED_OVER.test(part));
}

async function* walk(root: string, folder: string, options: LocateOptions): AsyncGenerator<Located> {
  const entries = await readdir(join(root, folder), { withFileTypes: true }).catch((error) => {
    const { code, message } = causeOf(error);
    throw new MemoryError(code, folder ? `${folder}: ${message}` : message, { cause: error });
  });
  for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
    const name = folder ? `${folder}/${entry.name}` : entry.name;
    if (isPassedOver(name)) continue;
    const place = join(root, name);
    if (entry.isDirectory()) yield* walk(root, name, options);
    else if (entry.isFile()) yield { source: await fileSource(place, name), place };
    // Links are not followed: they can loop, or lead out of the folder that the person chose.
    else if (entry.isSymbolicLink()) options.onNotice("Left out symbolic links, which are read only when named", name);
  }
}

async function* download(url: string): AsyncGenerator<Uint8Array> {
  const response = await fetch(url).catch((cause) => {
    throw new MemoryError("unavailable", `${messageOf(cause).replace(/[.?]$/, "")}. Check that its server runs.`);
  });
  if (!response.ok) throw new MemoryError("refused", `the server answered ${response.status}. Check the address.`);
  if (response.body) yield* response.body;
}

async function locateOne(location: string, scratch: Scratch): Promise<Located> {
  if (location === "-") return { source: await scratch.keep("stdin", process.stdin) };
  if (/^https?:\/\//i.test(location)) return { source: await scratch.keep("download", download(location)) };
  if (!(await stat(location)).isFile()) return { source: await scratch.keep(location, createReadStream(location)) };
  return { source: await fileSource(location), place: await realpath(location) };
}

/** The files of a zip archive. Their names begin with `prefix`. */
export async function filesOfZip(
  { source, place }: Located,
  scratch: Scratch,
  prefix: string = "",
): Promise<Located[]> {
  const path = await scratch.pathOf(source);
  const members = await zipMembers(path, (await stat(path)).size);
  if (members.some(({ name }) => name === "[Content_Types].xml" || name === "mimetype")) {
    throw new MemoryError("refused", "it is a spreadsheet or an office document. Save it as CSV or text first.");
  }
  return members
    .filter(({ name }) => !isPassedOver(name))
    .map((member) => ({
      source: { ...member, name: prefix + member.name },
      place: place && `${place}/${member.name}`,
    }));
}

/** The file, pipe or address that a person named, or else the files of their folder or zip archive. */
export async function locate(location: string, options: LocateOptions): Promise<Located | Located[]> {
  if (location !== "-" && (await stat(location).catch(() => undefined))?.isDirectory()) {
    return Array.fromAsync(walk(await realpath(location), "", options));
  }
  const located = await locateOne(location, options.scratch);
  const mark = (await headOf(located.source, 4)).toString("latin1");
  return mark === "PK\x03\x04" || mark === "PK\x05\x06" ? filesOfZip(located, options.scratch) : located;
}
