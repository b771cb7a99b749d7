import type { Line } from "../../platform/lines.ts";
import { IMPORT_LIMITS, TOO_LONG } from "../limits.ts";

export type Row =
  { readonly line: number; readonly cells: string[] } | { readonly line: number; readonly error: string };

const UNCLOSED = "opens a quote that is never closed";

/** Where the quoted text that goes on at `from` ends, or -1 if not on this line. */
function closingQuote(text: string, from: number): number {
  let at = text.indexOf('"', from);
  while (at !== -1 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at;
}

/**
 * Adds a line's cells to `cells`. With `continued`, the line goes on with the last of them.
 * `open` means that a quoted cell runs on; `broken`, that the quote from an earlier line cannot have been meant as one.
 */
function addCells(cells: string[], text: string, delimiter: string, continued: boolean): "done" | "open" | "broken" {
  for (let at = 0, resumed = continued; at <= text.length; resumed = false) {
    let first = at;
    while (!resumed && text[first] === " ") first++;
    if (resumed || text[first] === '"') {
      const from = resumed ? 0 : first + 1;
      const close = closingQuote(text, from);
      const before = resumed ? `${cells.pop()}\n` : "";
      const cell = before + text.slice(from, close === -1 ? undefined : close).replaceAll('""', '"');
      let after = close + 1;
      while (close !== -1 && text[after] === " ") after++;
      if (close === -1 || after === text.length || text[after] === delimiter) {
        cells.push(cell);
        if (close === -1) return "open";
        at = after + 1;
        continue;
      }
      if (resumed) return "broken";
    }
    const end = text.indexOf(delimiter, at);
    cells.push(text.slice(at, end === -1 ? undefined : end));
    at = end === -1 ? text.length + 1 : end + 1;
  }
  return "done";
}

export function splitCells(text: string, delimiter: string): string[] {
  const cells: string[] = [];
  addCells(cells, text, delimiter, false);
  return cells;
}

/**
 * The rows of RFC 4180 text. With csv-parse, a stray quote ends the file or swallows the rows after it. Here it costs
 * only its own line, since the lines that it took are read again.
 */
export async function* readRows(lines: AsyncIterable<Line>, delimiter: string): AsyncGenerator<Row> {
  let taken: Line[] = [];
  let cells: string[] = [];
  let length = 0;
  /** Lines still to read, the next one last. */
  let waiting: Line[] = [];

  function endRow(error?: string): Row {
    const line = taken[0]?.line ?? 0;
    const row = error ? { line, error } : { line, cells };
    if (error) waiting = waiting.concat(taken.slice(1).reverse());
    [taken, cells, length] = [[], [], 0];
    return row;
  }

  function* drain(): Generator<Row> {
    for (let next = waiting.pop(); next; next = waiting.pop()) {
      const continued = taken.push(next) > 1;
      if (next.text === null) {
        yield endRow(continued ? UNCLOSED : TOO_LONG);
        continue;
      }
      length += next.text.length + 1;
      const state = addCells(cells, next.text, delimiter, continued);
      if (cells.length > IMPORT_LIMITS.columns) yield endRow(`has over ${IMPORT_LIMITS.columns} columns`);
      else if (state === "done") yield endRow();
      else if (state === "broken" || length > IMPORT_LIMITS.quotedLength) yield endRow(UNCLOSED);
    }
  }

  for await (const line of lines) {
    waiting.push(line);
    for (const row of drain()) yield row;
  }
  while (taken.length > 0) {
    yield endRow(UNCLOSED);
    yield* drain();
  }
}
