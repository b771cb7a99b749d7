import type { TransferRecord } from "../core/model/records.ts";
import { isMemory } from "./format.ts";
import { IMPORT_LIMITS } from "./limits.ts";
import type { Part, ReadOptions } from "./part.ts";
import { StatedLinks } from "./stated-links.ts";
import { tidy } from "./tidy.ts";

export interface Position {
  /** Within a folder or archive. */
  readonly file?: string;
  /** In a database, the row. 0 when a whole file is meant. */
  readonly line: number;
}

export interface Problem extends Position {
  readonly message: string;
}

export type Reading =
  (Position & { readonly record: TransferRecord }) | Problem | (Position & { readonly skipped: true });

/** The records of some parts in our own spelling, then the links that they state. */
export async function* readParts(
  parts: readonly Part[],
  { project, onNotice }: Pick<ReadOptions, "project" | "onNotice">,
): AsyncGenerator<Reading> {
  const links = new StatedLinks();
  if (typeof project === "object")
    yield { line: 0, record: { type: "project", name: project.name, aliases: project.aliases } };
  const projectName = typeof project === "object" ? project.name : project;
  for (const { file, dates, read } of parts) {
    for await (const entry of read()) {
      if ("notice" in entry) {
        onNotice(file && entry.about === undefined ? `${file}: ${entry.notice}` : entry.notice, entry.about);
        continue;
      }
      const { line } = entry;
      const result = "raw" in entry ? tidy(entry.raw, dates) : entry;
      if ("error" in result) yield { file, line, message: `line ${line} ${result.error}.` };
      else if ("skipped" in result) yield { file, line, skipped: true };
      else {
        const { record } = result;
        if (projectName !== undefined && (isMemory(record) || record.type === "session"))
          record.project ??= projectName;
        if ("raw" in entry && (entry.names || entry.linksTo)) {
          links.add(String(entry.raw.uid), entry);
        }
        yield { file, line, record };
      }
    }
  }
  if (links.overflowed)
    onNotice(`Links past the limit of ${IMPORT_LIMITS.statedLinks} were left out; every text is kept.`);
  for (const record of links.records()) yield { line: 0, record };
}
