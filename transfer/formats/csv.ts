import { MemoryError } from "../../core/errors.ts";
import type { MemoryRecord } from "../../core/model/records.ts";
import type { Line } from "../../platform/lines.ts";
import { fieldsNamed, rawRecordOf } from "../field-names.ts";
import type { Entry, Format, Input } from "../format.ts";
import { type Row, readRows, splitCells } from "../input/csv-rows.ts";
import { entriesOfLines } from "../scrub-lines.ts";

const DELIMITERS = [",", ";", "\t", "|"];
/** No line holds it, so a row is one cell. */
const NO_DELIMITER = "\n";
/** A number or date, which shows that a row is data though another of its cells says "note". */
const VALUE = /^\d+[.,/-]\d/;
/** What stands above and below a table that was copied from a chat. */
const FENCE = /^```(?:[ct]sv)?\s*$/;
const TABLE_NAME = /\.[ct]sv$/i;
/** A spreadsheet runs a cell that starts like this, unless an apostrophe comes first. */
const FORMULA = /^'*[=+\-@\t\r＝＋－＠]/;

interface Header {
  /** 0 when there is none. */
  readonly line: number;
  readonly delimiter: string;
  readonly names: readonly string[];
  readonly fields: readonly (string | undefined)[];
}

function known({ fields }: Header): number {
  return fields.filter(Boolean).length;
}

/** Of the first lines, the one that names the most fields, if the text is among them. Titles may stand above it. */
function findHeader(start: string): Header | undefined {
  const candidates = start.split("\n", 20).flatMap((text, index) =>
    [NO_DELIMITER, ...DELIMITERS].map((delimiter): Header => {
      const names = splitCells(text, delimiter).map((name) => name.trim());
      return { line: index + 1, delimiter, names, fields: fieldsNamed(names) };
    }),
  );
  const weight = (header: Header): number => 2 * known(header) + Number(header.names.length > 1);
  const [best] = candidates
    .filter((header) => known(header) > 0 && !header.names.some((name) => VALUE.test(name)))
    .filter(({ line, names }) => names.length > 1 || line === 1 || /^content$/i.test(names[0]))
    .sort((a, b) => weight(b) - weight(a));
  return best?.fields.includes("content") ? best : undefined;
}

/** A table of one column needs no header, as long as no line could be more than one cell. */
function bareColumn(start: string): Header {
  const rows = start.split("\n", 20);
  if (
    DELIMITERS.every((delimiter) =>
      rows.every((row) => splitCells(row, delimiter).length === 1 || /^"[^"]*"$/.test(row)),
    )
  ) {
    return { line: 0, delimiter: NO_DELIMITER, names: ["content"], fields: ["content"] };
  }
  const way = 'Put a header above the rows that calls that column "content", or pass --format lines.';
  throw new MemoryError("refused", `no header says which column holds the text. ${way}`);
}

async function* after(lines: AsyncIterable<Line>, last: number): AsyncGenerator<Line> {
  for await (const line of lines) if (line.line > last) yield line;
}

/** The rows that hold something, without repeats of the header. */
async function* rowsUnder(header: Header, input: Input): AsyncGenerator<Row> {
  const { delimiter, names } = header;
  for await (const row of readRows(after(input.lines(), header.line), delimiter)) {
    if ("error" in row) {
      yield row;
      continue;
    }
    const { line, cells } = row;
    const width = cells.findLastIndex((cell) => cell.trim()) + 1;
    if (width === 0 || (header.line > 0 && names.every((name, index) => name === cells[index]?.trim()))) continue;
    if (width === 1 && FENCE.test(cells[0])) continue;
    if (width > names.length) {
      const way = `put quotes around a cell that holds ${JSON.stringify(delimiter)}`;
      yield { line, error: `has ${width} cells under a header of ${names.length}; ${way}` };
    } else
      yield { line, cells: cells.map((cell) => (cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell)) };
  }
}

/** A table of one column may be a document that was pasted into a spreadsheet, so it is scrubbed as one. */
async function* columnEntries(input: Input, rows: AsyncIterable<Row>): AsyncGenerator<Entry> {
  const errors: Entry[] = [];
  async function* cells(): AsyncGenerator<Line> {
    for await (const row of rows) {
      if ("error" in row) errors.push(row);
      // Decoded text has no CR, so one can stand for a line end within a cell.
      else yield { line: row.line, text: row.cells[0].replaceAll("\n", "\r") };
    }
  }
  yield* entriesOfLines(input, cells(), (text) => text.replaceAll("\r", "\n").trim());
  yield* errors;
}

export const csv: Format = {
  name: "csv",
  generic: true,
  personal: true,
  recognises({ name, start }): boolean {
    if (start !== "" && TABLE_NAME.test(name)) return true;
    const header = findHeader(start);
    // "Note, this is a sentence" is no header.
    return header !== undefined && (known(header) > 1 || header.names.some((name) => /^(content|text)$/i.test(name)));
  },
  async *read(input: Input): AsyncGenerator<Entry> {
    const start = await input.start();
    const header = findHeader(start) ?? bareColumn(start);
    const { line: headerLine, names, fields } = header;
    const above = start.split("\n", Math.max(0, headerLine - 1));
    if (above.some((text) => /\p{L}/u.test(text)))
      yield { notice: `What is above the header on line ${headerLine} was left out.` };
    const unused = names.filter((name, index) => name && !fields[index]);
    if (unused.length > 0) yield { notice: `These columns were left out: ${unused.join(", ")}.` };

    const rows = rowsUnder(header, input);
    if (names.length === 1) return yield* columnEntries(input, rows);
    for await (const row of rows) yield "error" in row ? row : { line: row.line, raw: rawRecordOf(fields, row.cells) };
  },
};

const COLUMNS = [
  ...["uid", "id", "content", "kind", "category", "importance", "project", "state", "pinned", "created_at"],
  ...["updated_at", "valid_to", "last_accessed_at", "recall_count", "agent_id", "visibility", "origin", "thread"],
  ...["speaker", "ref", "context_paths", "owner"],
] as const;

function cellOf(value: unknown): string {
  if (Array.isArray(value)) return value.length > 0 ? cellOf(JSON.stringify(value)) : "";
  if (typeof value !== "string") return String(value ?? "");
  // Always quoted, so that a spreadsheet that splits at semicolons finds no cell, and no formula, inside a text.
  return `"${FORMULA.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

/** Memories as a table. It starts with a byte order mark, without which Excel misreads UTF-8. */
export async function* writeCsv(memories: AsyncIterable<MemoryRecord>): AsyncGenerator<string> {
  yield `\uFEFF${COLUMNS.join(",")}\r\n`;
  for await (const memory of memories) {
    yield `${COLUMNS.map((column) => cellOf(memory[column as keyof MemoryRecord])).join(",")}\r\n`;
  }
}
