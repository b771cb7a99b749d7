import { stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { claudeFolder } from "../clients/claude-code/folders.ts";
import { MemoryError } from "../core/errors.ts";
import type { ProjectChoice } from "../core/projects.ts";
import { FORMATS, formatNamed } from "./catalog.ts";
import { type DateOrder, DateReader } from "./dates.ts";
import type { Entry, Format, Input } from "./format.ts";
import { claudeCode, historyEntries } from "./formats/claude-code.ts";
import { json } from "./formats/json.ts";
import { markdown } from "./formats/markdown.ts";
import { markdownExport } from "./formats/markdown-export.ts";
import { snapshot } from "./formats/snapshot.ts";
import { wrongEncoding } from "./input/decode.ts";
import type { Scratch } from "./input/scratch.ts";
import { type Located, locate } from "./locate.ts";
import { isBinary, openInput, sampleOf } from "./open-input.ts";

export interface ReadOptions {
  readonly format?: string;
  readonly encoding?: string;
  readonly dateOrder?: DateOrder;
  /** The person's, as an IANA name. The default is UTC. */
  readonly timeZone?: string;
  /** For the memories that name none. */
  readonly project?: ProjectChoice;
  readonly scratch: Scratch;
  onNotice(message: string): void;
}

/** One file of an import, and how it will be read. */
export interface Part {
  /** Its name within a folder or archive. Absent when it is all there is. */
  readonly file?: string;
  readonly format: string;
  readonly dates: DateReader;
  read(): AsyncIterable<Entry>;
}

/** Files of a folder that are worth opening. */
const READABLE = /\.(?:md|markdown|mdx|mdc|json|jsonl|ndjson|[ct]sv|txt|db|sqlite3?|duckdb|cursorrules)(?:\.gz)?$/i;

const DATABASE = /\.(?:db|sqlite3?|duckdb)$/i;

function open({ source, place }: Located, alone: boolean, { scratch, encoding }: ReadOptions): Promise<Input> {
  return openInput(source, { scratch, encoding, alone, place });
}

async function recognise(input: Input): Promise<Format | undefined> {
  const sample = await sampleOf(input);
  return FORMATS.find((format) => format.recognises(sample));
}

function partOf(input: Input, format: Format, { dateOrder, timeZone }: ReadOptions): Part {
  const file = input.alone ? undefined : input.name;
  const dates = new DateReader(dateOrder, format.personal ? timeZone : "UTC");
  return { file, format: format.name, dates, read: () => format.read(input) };
}

async function planFile(located: Located, given: Format | undefined, options: ReadOptions): Promise<Part[]> {
  const input = await open(located, true, options);
  const found = await recognise(input);
  // Our own files are JSON Lines and Markdown too, and naming them so must not turn their checks off.
  const isOurs = (given === json && found === snapshot) || (given === markdown && found === markdownExport);
  const format = isOurs ? found : (given ?? found);
  if (format) return [partOf(input, format, options)];
  if ((await input.start()) === "") throw new MemoryError("refused", "it is empty. Check how it was made.");
  const ways = "`memory import --help` lists those that are. UTF-16 text without its mark needs --encoding utf-16le.";
  throw new MemoryError("refused", `its format is not recognised. ${ways}`);
}

/** A file that cannot be opened is reported when the others are read. */
function failedPart(file: string, error: unknown): Part {
  const read = (): never => {
    throw error;
  };
  return { file, format: "", dates: new DateReader(), read };
}

async function planFolder(all: readonly Located[], given: Format | undefined, options: ReadOptions): Promise<Part[]> {
  const recognised: { input: Input; format: Format }[] = [];
  const failed: Part[] = [];
  for (const located of all.filter(({ source }) => READABLE.test(source.name))) {
    try {
      const input = await open(located, false, options);
      const format = await recognise(input);
      if (format) recognised.push({ input, format });
      else if (!DATABASE.test(input.name) && isBinary(await input.start())) throw wrongEncoding(options.encoding);
    } catch (error) {
      if (error instanceof MemoryError && error.code === "invalid") throw error;
      failed.push(failedPart(located.source.name, error));
    }
  }

  const groups = Map.groupBy(recognised, ({ format }) => format);
  const inputsOf = (format: Format): Input[] => groups.get(format)?.map(({ input }) => input) ?? [];
  const found = [...groups.keys()];
  const particular = found.filter((format) => !format.generic);
  const wanted = given ? [given] : particular.length > 0 ? particular : found;
  for (const format of found.filter((format) => !wanted.includes(format))) {
    const inputs = inputsOf(format);
    const names = inputs.slice(0, 3).map(({ name }) => name);
    const more = inputs.length > names.length ? ` and ${inputs.length - names.length} more` : "";
    options.onNotice(`Left out ${names.join(", ")}${more}; --format ${format.name} imports such files.`);
  }
  const parts = wanted.flatMap((format) => {
    const inputs = inputsOf(format);
    return (format.choose?.(inputs) ?? inputs).map((input) => partOf(input, format, options));
  });
  if (parts.length + failed.length > 0) return [...parts, ...failed];
  throw new MemoryError(
    "not_found",
    `it holds no ${given ? `${given.name} ` : ""}file to import. Name the file itself.`,
  );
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
  const located = await locate(location, options.scratch);
  return Array.isArray(located) ? planFolder(located, given, options) : planFile(located, given, options);
}
