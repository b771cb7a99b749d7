import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { MemoryError } from "../core/errors.ts";
import { formatNamed } from "./catalog.ts";
import { DateReader } from "./dates.ts";
import type { Format } from "./format.ts";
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
  const found = await recognise(input, options);
  // Our own files are JSON Lines and Markdown too, and naming them so must not turn their checks off.
  const isOurs = (given === json && found === snapshot) || (given === markdown && found === markdownExport);
  const format = isOurs ? found : (given ?? found);
  if (format) return [partOf(input, format, options)];
  if ((await input.start()) === "") throw new MemoryError("refused", "it is empty. Check how it was made.");
  const ways = "`memory import --help` lists those that are. UTF-16 text without its mark needs --encoding utf-16le.";
  throw new MemoryError("refused", `its format is not recognised. ${ways}`);
}

async function historyAt(
  location: string | undefined,
  given: Format | undefined,
  { histories = [] }: ReadOptions,
): Promise<Format | undefined> {
  if (location === "-") return undefined;
  if (!given)
    return location === undefined
      ? undefined
      : histories.find(({ history }) => history?.isOwnFolder(resolve(location)));
  return given.history && (location === undefined || (await stat(location)).isDirectory()) ? given : undefined;
}

/** Finds what a location holds and recognises each file. With no location, the format must know its own. */
export async function planImport(location: string | undefined, options: ReadOptions): Promise<Part[]> {
  const given = options.format === undefined ? undefined : formatNamed(options.format, options.histories);
  const { name, history } = (await historyAt(location, given, options)) ?? {};
  if (name && history)
    return [{ format: name, dates: new DateReader(), isHistory: true, read: () => history.read(location) }];
  if (location === undefined) {
    throw new MemoryError("invalid", "no file is named. Give a file, a folder, or - for stdin.");
  }
  const located = await locate(location, options);
  return Array.isArray(located) ? planFolder(located, given, options) : planFile(located, given, options);
}
