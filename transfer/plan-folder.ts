/** Chooses what to read of a folder or zip archive, and says what it leaves out. */
import { MemoryError } from "../core/errors.ts";
import { agentFileAt } from "./agent-files.ts";
import { DateReader } from "./dates.ts";
import type { Format, Input } from "./format.ts";
import { instructions } from "./formats/instructions.ts";
import { markdown } from "./formats/markdown.ts";
import { wrongEncoding } from "./input/decode.ts";
import { filesOfZip, type Located } from "./locate.ts";
import { someOf } from "./notices.ts";
import { isBinary, openInput } from "./open-input.ts";
import { type Part, partOf, type ReadOptions, recognise } from "./part.ts";

const TEXT = /\.(?:md|markdown|mdx|mdc|json|jsonl|ndjson|[ct]sv|txt)(?:\.gz)?$/i;
const DATABASE = /\.(?:db|sqlite3?|duckdb)(?:\.gz)?$/i;
const ZIP = /\.zip$/i;

interface Candidate {
  readonly input: Input;
  readonly format: Format;
  /** The name of the zip archive within the folder that holds it, if one does. */
  readonly archive?: string;
}

interface Findings {
  readonly candidates: Candidate[];
  readonly failed: Part[];
  /** The names of the files that are in no known format. */
  readonly unknown: string[];
}

/** A file that cannot be opened is reported when the others are read. */
function failedPart(file: string, error: unknown): Part {
  const read = (): never => {
    throw error;
  };
  return { file, format: "", dates: new DateReader(), read };
}

/** Adds a file to the findings. An archive is opened, but none within that one, as archives can nest without end. */
async function examine(located: Located, found: Findings, options: ReadOptions, archive?: string): Promise<void> {
  const { name } = located.source;
  const isText = TEXT.test(name) || agentFileAt(located.address)?.holds === "rules";
  try {
    if (ZIP.test(name) && archive === undefined) {
      for (const file of await filesOfZip(located, options.scratch, `${name}/`))
        await examine(file, found, options, name);
    } else if (isText || DATABASE.test(name)) {
      const input = await openInput(located, false, options);
      const format = await recognise(input, options);
      if (format) return void found.candidates.push({ input, format, archive });
      const start = await input.start();
      if (isText && isBinary(start)) throw wrongEncoding(options.encoding);
      if (start !== "") found.unknown.push(name);
    } else found.unknown.push(name);
  } catch (error) {
    if (error instanceof MemoryError && error.code === "invalid") throw error;
    found.failed.push(failedPart(name, error));
  }
}

/**
 * Only the files of the lowest rank are read. An export may come as several archives, so those count like any file.
 * But the notes in an archive that lies among other notes are more likely an attachment or an old copy.
 */
function rankOf({ format, archive }: Candidate): number {
  const isAside = archive !== undefined && (format.generic || format === markdown || format === instructions);
  return (isAside ? 2 : 0) + (format.generic ? 1 : 0);
}

function tellLeftOut(leftOut: readonly Candidate[], unknown: readonly string[], { onNotice }: ReadOptions): void {
  const loose = leftOut.filter(({ archive }) => archive === undefined);
  for (const [{ name }, files] of Map.groupBy(loose, ({ format }) => format)) {
    onNotice(`Left out ${someOf(files.map(({ input }) => input.name))}; --format ${name} imports such files.`);
  }
  for (const { input, archive } of leftOut) {
    if (archive !== undefined) onNotice("Left out files in archives, which can be imported on their own", input.name);
  }
  for (const name of unknown) onNotice("Left out other files", name);
}

export async function planFolder(
  all: readonly Located[],
  given: Format | undefined,
  options: ReadOptions,
): Promise<Part[]> {
  const found: Findings = { candidates: [], failed: [], unknown: [] };
  for (const located of all) await examine(located, found, options);

  const fits = ({ format }: Candidate): boolean => !given || format === given;
  const best = found.candidates.filter(fits).reduce((least, each) => Math.min(least, rankOf(each)), Infinity);
  const isWanted = (candidate: Candidate): boolean => fits(candidate) && rankOf(candidate) === best;
  tellLeftOut(
    found.candidates.filter((each) => !isWanted(each)),
    found.unknown,
    options,
  );

  const parts = [...Map.groupBy(found.candidates.filter(isWanted), ({ format }) => format)].flatMap(
    ([format, files]) => {
      const inputs = files.map(({ input }) => input);
      return (format.choose?.(inputs) ?? inputs).map((input) => partOf(input, format, options));
    },
  );
  if (parts.length + found.failed.length > 0) return [...parts, ...found.failed];
  const others = found.unknown.length > 0 && !given ? `, only ${someOf(found.unknown)}` : "";
  throw new MemoryError(
    "not_found",
    `it holds no ${given ? `${given.name} ` : ""}file to import${others}. Name the file itself.`,
  );
}
