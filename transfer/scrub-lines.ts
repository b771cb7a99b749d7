/**
 * Scrubs a document before it is split into memories. A private block or a key spans lines, and none of those lines
 * would look secret alone. What is left keeps its line numbers, for messages.
 */
import { MemoryError } from "../core/errors.ts";
import { scrubSecrets } from "../core/scrub/secrets.ts";
import type { Line } from "../platform/lines.ts";
import { type Entry, type Input, leftOut, lineIn } from "./format.ts";
import { IMPORT_LIMITS, TOO_LONG } from "./limits.ts";

export interface TextLine extends Line {
  readonly text: string;
}

export interface ScrubbedLine extends TextLine {
  /** Whether something was taken out of it, or out of the lines between it and the next. */
  readonly changed: boolean;
}

/** A longer stream is scrubbed in stretches of about this many characters, which overlap by half. */
const STRETCH = 4_000_000;

function firstWord(text: string): string | undefined {
  return /^\s*[^\s[]{1,40}/.exec(text)?.[0];
}

/** Finds the next of some texts that has a key. It must be asked in rising order, which keeps it linear. */
function finder(keys: readonly (string | undefined)[]): (key: string | undefined, from: number) => number {
  const places = Map.groupBy([...keys.keys()].reverse(), (index) => keys[index]);
  return (key, from) => {
    const rest = (key?.trim() && places.get(key)) || [];
    while ((rest.at(-1) ?? from) < from) rest.pop();
    return rest.at(-1) ?? Number.POSITIVE_INFINITY;
  };
}

/** For each line that scrubbing left, the index of the line that it came from: one that is equal, or starts alike. */
function originsOf(after: readonly string[], before: readonly string[]): number[] {
  if (after.length >= before.length) return after.map((_, index) => Math.min(index, before.length - 1));
  const [equal, alike] = [finder(before), finder(before.map(firstWord))];
  let next = 0;
  return after.map((text, index) => {
    const latest = index + before.length - after.length;
    const origin = [equal(text, next), alike(firstWord(text), next)].find((at) => at <= latest) ?? next;
    next = origin + 1;
    return origin;
  });
}

/** The lines of a document with its secrets taken out. Those that were wholly secret are missing. */
export function scrubLines(lines: readonly TextLine[]): ScrubbedLine[] {
  if (lines.length === 0) return [];
  const before = lines.map(({ text }) => text);
  const after = scrubSecrets(before.join("\n")).text.split("\n");
  const origins = originsOf(after, before);
  return after.map((text, index) => {
    const origin = origins[index];
    const changed = text !== before[origin] || (origins[index + 1] ?? before.length) > origin + 1;
    return { line: lines[origin].line, text, changed };
  });
}

/** Tells where scrubbing took something out. */
export function scrubbedNotice(input: Input, line: number): Entry {
  return leftOut("secrets or private text", lineIn(input, line));
}

/** Scrubs lines as they come. A stretch ends only between two lines that scrubbing left alone, so outside any secret. */
async function* scrubStream(lines: AsyncIterable<Line>): AsyncGenerator<ScrubbedLine | Line> {
  let held: TextLine[] = [];
  let [length, enough] = [0, STRETCH];
  for await (const { line, text } of lines) {
    if (text === null) yield { line, text };
    else {
      held.push({ line, text });
      length += text.length + 1;
    }
    if (length < enough) continue;
    const scrubbed = scrubLines(held);
    const middle = held[held.length >> 1].line;
    const cut = scrubbed.findIndex(
      (each, at) => each.line >= middle && at > 0 && !each.changed && !scrubbed[at - 1].changed,
    );
    if (cut > 0) {
      yield* scrubbed.slice(0, cut);
      held = held.filter(({ line }) => line >= scrubbed[cut].line);
      length = held.reduce((sum, { text }) => sum + text.length + 1, 0);
    } else if (length > 2 * IMPORT_LIMITS.recordLength) {
      throw new MemoryError("too_large", `the secret or private text around line ${middle} ${TOO_LONG}. Take it out.`);
    }
    enough = Math.max(STRETCH, 2 * length);
  }
  yield* scrubLines(held);
}

/** A memory for each line of a document. `contentOf` gives a line's text, or undefined to pass over it. */
export async function* entriesOfLines(
  input: Input,
  lines: AsyncIterable<Line>,
  contentOf: (text: string) => string | undefined,
): AsyncGenerator<Entry> {
  for await (const each of scrubStream(lines)) {
    const { line, text } = each;
    if ("changed" in each && each.changed) yield scrubbedNotice(input, line);
    const content = text === null ? undefined : contentOf(text);
    if (text === null) yield { line, error: TOO_LONG };
    else if (content) yield { line, raw: { content } };
  }
}
