import type { Command } from "commander";
import { userName } from "../../core/access/actor.ts";
import { isoTime } from "../../core/dates.ts";
import { MemoryError } from "../../core/errors.ts";
import type { MemoryRecord, TransferRecord } from "../../core/model/records.ts";
import type { ExportPage } from "../../core/operations/export.ts";
import { causeOf } from "../../transfer/cause.ts";
import { isMemory } from "../../transfer/format.ts";
import { writeCsv } from "../../transfer/formats/csv.ts";
import { writeMarkdown } from "../../transfer/formats/markdown-export.ts";
import { saveText, streamText } from "../../transfer/save.ts";
import { writeSnapshot } from "../../transfer/snapshot.ts";
import { addFilterOptions, type FilterOptions, filterOf } from "../filter-options.ts";
import { choice, examples } from "../options.ts";
import { Progress } from "../progress.ts";
import { act, type Shell } from "../shell.ts";
import { plural, printable } from "../terminal.ts";

const FORMATS = ["snapshot", "markdown", "csv"] as const;
type Format = (typeof FORMATS)[number];

interface Options extends FilterOptions {
  allUsers?: boolean;
  format?: Format;
}

export function defineExport(command: Command): void {
  addFilterOptions(command.argument("<file>", "where to write, or - for stdout; .gz compresses"))
    .option("--all-users", "every user's memories")
    .addOption(choice("--format <format>", "default: by the file's name (.md, .csv), else snapshot", FORMATS));
  examples(command, [
    "memory export backup.jsonl.gz",
    "memory export shop.md --project shop --state active",
    "memory export - | ssh desktop memory import - --trust",
  ]);
  act(command, async (shell, file: string, options: Options) => {
    const format = options.format ?? formatOf(file);
    if (file === "-") return streamText(process.stdout, linesOf(shell, format, options));
    const exported = await save(shell, file, format, options);
    const text = `Exported ${plural(exported, "memory", "memories")} to ${printable(file)}.`;
    shell.print({ exported, file, format }, () => text);
  });
}

function formatOf(file: string): Format {
  if (/\.csv(?:\.gz)?$/i.test(file)) return "csv";
  return /\.(?:md|markdown)(?:\.gz)?$/i.test(file) ? "markdown" : "snapshot";
}

/** Returns how many memories it wrote. */
async function save(shell: Shell, file: string, format: Format, options: Options): Promise<number> {
  using progress = new Progress("Exporting");
  try {
    await saveText(file, linesOf(shell, format, options, progress));
    return progress.done;
  } catch (error) {
    if (error instanceof MemoryError) throw error;
    const { code, message } = causeOf(error);
    throw new MemoryError(code, `Cannot export to ${file}: ${message}`, { cause: error });
  }
}

function linesOf(shell: Shell, format: Format, options: Options, progress?: Progress): AsyncIterable<string> {
  const asked = { filter: filterOf(options), all_users: options.allUsers, vectors: format === "snapshot" };
  async function* records(): AsyncGenerator<TransferRecord> {
    let cursor: ExportPage["cursor"] = null;
    do {
      const page: ExportPage = await shell.call("export", { ...asked, cursor });
      yield* page.records;
      progress?.advance(page.records.filter(isMemory).length);
      cursor = page.cursor;
    } while (cursor);
  }
  async function* memories(): AsyncGenerator<MemoryRecord> {
    for await (const record of records()) if (isMemory(record)) yield record;
  }
  if (format === "csv") return writeCsv(memories());
  if (format !== "snapshot") return writeMarkdown(memories(), shell.caller.time_zone);
  const { user, now = Date.now() } = shell.caller;
  const whose = options.allUsers ? { all_users: true } : { user: userName(user) };
  return writeSnapshot(records(), { ...whose, exported_at: isoTime(now) });
}
