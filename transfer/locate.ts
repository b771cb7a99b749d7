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

/** Settings, version control and installed packages, which a vault or repository holds besides its notes. */
const PASSED_OVER = /^(?:\.(?!cursorrules$)|node_modules$|__MACOSX$)/;

async function* walk(root: string, folder: string): AsyncGenerator<Located> {
  const entries = await readdir(join(root, folder), { withFileTypes: true }).catch((error) => {
    const { code, message } = causeOf(error);
    throw new MemoryError(code, folder ? `${folder}: ${message}` : message, { cause: error });
  });
  entries.sort((a, b) => (a.name < b.name ? -1 : 1));
  for (const entry of entries.filter(({ name }) => !PASSED_OVER.test(name))) {
    const name = folder ? `${folder}/${entry.name}` : entry.name;
    const place = join(root, name);
    // Links are not followed: they can loop, or lead out of the folder that the person chose.
    if (entry.isDirectory()) yield* walk(root, name);
    else if (entry.isFile()) yield { source: await fileSource(place, name), place };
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

/** The file, pipe or address that a person named, or else the files of their folder or zip archive. */
export async function locate(location: string, scratch: Scratch): Promise<Located | Located[]> {
  if (location !== "-" && (await stat(location).catch(() => undefined))?.isDirectory()) {
    return Array.fromAsync(walk(await realpath(location), ""));
  }
  const { source, place } = await locateOne(location, scratch);
  const mark = (await headOf(source, 4)).toString("latin1");
  if (mark !== "PK\x03\x04" && mark !== "PK\x05\x06") return { source, place };

  const members = await zipMembers(await scratch.pathOf(source), source.size);
  if (members.some(({ name }) => name === "[Content_Types].xml" || name === "mimetype")) {
    throw new MemoryError("refused", "it is a spreadsheet or an office document. Save it as CSV or text first.");
  }
  return members
    .filter(({ name }) => !name.split("/").some((part) => part !== "." && PASSED_OVER.test(part)))
    .map((member) => ({ source: member, place: place && `${place}/${member.name}` }));
}
