import { type Command, InvalidArgumentError, Option } from "commander";
import { MemoryError } from "../core/errors.ts";
import { LIMITS } from "../core/model/limits.ts";

export function examples(command: Command, lines: readonly string[]): Command {
  return command.addHelpText("after", `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`);
}

export function wholeNumber(text: string): number {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Give a whole number, such as 5.");
}

/** Listings print an id as #12, so that is taken too. */
export function memoryId(text: string): number {
  if (/^#?\d{1,15}$/.test(text)) return Number(text.replace("#", ""));
  throw new InvalidArgumentError("Give a memory's id, a whole number such as 12.");
}

export function fraction(text: string): number {
  const value = /^\d*[.,]?\d+$/.test(text) ? Number(text.replace(",", ".")) : Number.NaN;
  if (value <= 1) return value;
  throw new InvalidArgumentError("Give a number from 0 to 1, such as 0.8.");
}

/** For an option or argument that may be given many times. */
export function each<T>(parse: (text: string) => T): (text: string, before: T[] | undefined) => T[] {
  return (text, before = []) => [...before, parse(text)];
}

export function choice(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices);
}

/** A command's text: its words, or stdin for `-`. Reading stops at the limit, however much more is coming. */
export async function textOf(words: readonly string[]): Promise<string> {
  if (words.length !== 1 || words[0] !== "-") return words.join(" ");
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > 2 * LIMITS.contentBytes) {
      throw new MemoryError(
        "too_large",
        "Cannot read stdin: it is over the limit of 1 MB. Send less at a time, or use `memory import`.",
      );
    }
  }
  const bytes = Buffer.concat(chunks);
  // PowerShell pipes UTF-16.
  return new TextDecoder(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf-16le" : "utf-8").decode(bytes);
}

/** Options that every command takes. */
export interface GlobalOptions {
  json?: boolean;
  user?: string;
  apiKey?: string;
  envFile?: string;
}
