import { writeSync } from "node:fs";
import { isatty } from "node:tty";
import { codeOf } from "../core/errors.ts";

const [STDIN, STDOUT, STDERR] = [0, 1, 2] as const;
type Descriptor = typeof STDIN | typeof STDOUT | typeof STDERR;

export function isTerminal(descriptor: Descriptor): boolean {
  return isatty(descriptor);
}

/** Writes at once, which the process's streams take milliseconds to start doing. A reader that left early is no failure. */
export function write(descriptor: typeof STDOUT | typeof STDERR, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      if (codeOf(error) === "EPIPE") return;
      if (codeOf(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

const NAMED_ESCAPES: Record<string, string> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for
const UNSAFE = /[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g;

/** Stored text on one line, with whatever could move the cursor or reorder the line spelt out. */
export function printable(text: string): string {
  return text.replace(
    UNSAFE,
    (character) => NAMED_ESCAPES[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function styled(code: number): (text: string) => string {
  return (text) =>
    !process.env.NO_COLOR && process.env.TERM !== "dumb" && isTerminal(STDOUT) ? `\x1b[${code}m${text}\x1b[0m` : text;
}

export const [bold, dim, red, green, yellow, cyan] = [1, 2, 31, 32, 33, 36].map(styled);

export function plural(count: number, one: string, many = `${one}s`): string {
  return `${String(count).replace(/\B(?=(\d{3})+$)/g, ",")} ${count === 1 ? one : many}`;
}

/** Rows with their columns lined up on a terminal, and separated by tabs elsewhere. */
export function table(rows: readonly (readonly string[])[]): string {
  if (!isTerminal(STDOUT)) return rows.map((row) => row.join("\t")).join("\n");
  const widths = rows[0]?.map((_, column) => Math.max(...rows.map((row) => row[column].length))) ?? [];
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column]))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
