import { stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { claudeFolder } from "../clients/claude-code/folders.ts";
import { MemoryError } from "../core/errors.ts";
import { formatNamed } from "./catalog.ts";
import { DateReader } from "./dates.ts";
import type { Format } from "./format.ts";
import { claudeCode, historyEntries } from "./formats/claude-code.ts";
import { json } from "./formats/json.ts";
import { markdown } from "./formats/markdown.ts";
import { markdownExport } from "./formats/markdown-export.ts";
import { snapshot } from "./formats/snapshot.ts";
import { type Located, locate } from "./locate.ts";
import { openInput } from "./open-input.ts";
import { type Part, partOf, type ReadOptions, recognise } from "./part.ts";
import { planFolder } from "./plan-folder.ts";

async function planFile(located: Located, given: Format | undefined, options: ReadOptions): Promise<Part[]> {
  const input = await openInput(located, true, options);
  const found = await recognise(input);
  // Our own files are JSON Lines and Markdown too, and naming them so must not turn their checks off.
  const isOurs = (given === json && found === snapshot) || (given === markdown && found === markdownExport);
  const format = isOurs ? found : (given ?? found);
  if (format) return [partOf(input, format, options)];
  if ((await input.start()) === "") throw new MemoryError("refused", "it is empty. Check how it was made.");
  const ways = "`memory import --help` lists those that are. UTF-16 text without its mark needs --encoding utf-16le.";
  throw new MemoryError("refused", `its format is not recognised. ${ways}`);
}

async function isHistory(location: string, given: Format | undefined): Promise<boolean> {
  if (!given)
    return [claudeFolder(), join(claudeFolder(), "projects")].some((path) => resolve(path) === resolve(location));
  return given === claudeCode && (await stat(location)).isDirectory();
}

/** Finds what a location holds and recognises each file. With no location, the format must know its own. */
export async function planImport(location: string | undefined, options: ReadOptions): Promise<Part[]> {
  const given = options.format === undefined ? undefined : formatNamed(options.format);
  if (location === undefined && given !== claudeCode) {
    throw new MemoryError("invalid", "no file is named. Give a file, a folder, or - for stdin.");
  }
  if (location === undefined || (location !== "-" && (await isHistory(location, given)))) {
    return [{ format: claudeCode.name, dates: new DateReader(), read: () => historyEntries(location) }];
  }
  const located = await locate(location, options);
  return Array.isArray(located) ? planFolder(located, given, options) : planFile(located, given, options);
}
