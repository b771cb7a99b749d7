import { createReadStream } from "node:fs";
import { readdir, realpath, stat } from "node:fs/promises";
import { join, resolve, sep } from "node:path";
import { MemoryError, messageOf } from "../core/errors.ts";
import { isAgentPath } from "./agent-files.ts";
import { causeOf } from "./cause.ts";
import type { Scratch } from "./input/scratch.ts";
import { fileSource, headOf, type Source } from "./input/source.ts";
import { zipMembers } from "./input/zip.ts";

export interface Located {
  readonly source: Source;
  /** These three are as in `Input`. */
  readonly place?: string;
  readonly address: string;
  readonly root?: string;
}

export interface LocateOptions {
  readonly scratch: Scratch;
  /** With `about`, the notice is the start of a list: see `Notices`. */
  onNotice(message: string, about?: string): void;
}

/** Settings, version control and installed packages, which a vault or repository holds besides its notes. */
const PASSED_OVER = /^(?:\.|node_modules$|__MACOSX$)/;

function isPassedOver(name: string): boolean {
  const parts = name.split("/");
  return parts.some((part, at) => part !== "." && PASSED_OVER.test(part) && !isAgentPath(parts.slice(at).join("/")));
}

function addressOf(path: string): string {
  return resolve(path).replaceAll(sep, "/");
}

async function* walk(
  root: string,
  folder: string,
  options: LocateOptions,
): AsyncGenerator<Pick<Located, "source" | "place">> {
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
  if (location === "-") return { source: await scratch.keep("stdin", process.stdin), address: "stdin" };
  if (/^https?:\/\//i.test(location))
    return { source: await scratch.keep("download", download(location)), address: "download" };
  const address = addressOf(location);
  if (!(await stat(location)).isFile())
    return { source: await scratch.keep(location, createReadStream(location)), address };
  return { source: await fileSource(location), place: await realpath(location), address };
}

/** The files of a zip archive. Their names begin with `prefix`. */
export async function filesOfZip(
  { source, place, address }: Located,
  scratch: Scratch,
  prefix: string = "",
): Promise<Located[]> {
  const members = await zipMembers(await scratch.pathOf(source));
  if (members.some(({ name }) => name === "[Content_Types].xml" || name === "mimetype")) {
    throw new MemoryError("refused", "it is a spreadsheet or an office document. Save it as CSV or text first.");
  }
  const files = members.filter(({ name }) => !isPassedOver(name));
  // An archive of a folder usually holds that folder, with all else inside it.
  const top = /^[^/]*\//.exec(files[0]?.name ?? "")?.[0] ?? "";
  const root = `${address}/${files.every(({ name }) => name.startsWith(top)) ? top : ""}`;
  return files.map((file) => ({
    source: { ...file, name: prefix + file.name },
    place: place && `${place}/${file.name}`,
    address: `${address}/${file.name}`,
    root,
  }));
}

/** The file, pipe or address that a person named, or else the files of their folder or zip archive. */
export async function locate(location: string, options: LocateOptions): Promise<Located | Located[]> {
  if (location !== "-" && (await stat(location).catch(() => undefined))?.isDirectory()) {
    const root = addressOf(location);
    const files = await Array.fromAsync(walk(await realpath(location), "", options));
    return files.map((file) => ({ ...file, address: `${root}/${file.source.name}`, root }));
  }
  const located = await locateOne(location, options.scratch);
  const mark = (await headOf(located.source, 4)).toString("latin1");
  return mark === "PK\x03\x04" || mark === "PK\x05\x06" ? filesOfZip(located, options.scratch) : located;
}
