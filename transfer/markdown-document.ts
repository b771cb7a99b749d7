import { type Entry, type Input, leftOut, lineIn } from "./format.ts";
import { type MarkdownParts, splitFrontMatter } from "./input/front-matter.ts";
import { TOO_LONG } from "./limits.ts";
import { scrubbedNotice, scrubLines, type TextLine } from "./scrub-lines.ts";
import { SETUP_END, SETUP_START } from "./setup-block.ts";

/** A Markdown file, scrubbed and without our own block. Its lines are counted as they are now. */
export interface MarkdownDocument extends MarkdownParts {
  /** The file's own text, to identify it by. None of it is to be stored. */
  readonly original: string;
  /** What a line of the document is in the file. */
  inFile(line: number): TextLine;
}

/** The lines outside our own blocks, and the line on which each of those starts. */
function withoutSetup(lines: readonly TextLine[]): { kept: TextLine[]; starts: number[] } {
  const kept: TextLine[] = [];
  const starts: number[] = [];
  let start: number | undefined;
  for (const line of lines) {
    if (line.text.trim() === SETUP_START) start = kept.length;
    kept.push(line);
    if (start === undefined || line.text.trim() !== SETUP_END) continue;
    starts.push(kept[start].line);
    kept.splice(start, kept.length, { line: line.line, text: "" });
    start = undefined;
  }
  return { kept, starts };
}

/** Reads a Markdown file and gives the entries that `convert` makes of it. */
export async function* fromMarkdown(
  input: Input,
  convert: (document: MarkdownDocument) => AsyncIterable<Entry>,
): AsyncGenerator<Entry> {
  const original = await input.text();
  if (original === null) return yield { line: 1, error: TOO_LONG };
  const lines = original.split("\n").map((text, index) => ({ line: index + 1, text }));
  const scrubbed = scrubLines(lines);
  for (const { line, changed } of scrubbed) if (changed) yield scrubbedNotice(input, line);
  const { kept, starts } = withoutSetup(scrubbed);
  for (const line of starts) yield leftOut("what `memory setup` wrote", lineIn(input, line));

  const inFile = (line: number): TextLine => lines[kept[Math.min(line, kept.length) - 1].line - 1];
  const parts = splitFrontMatter(kept.map(({ text }) => text).join("\n"));
  for await (const entry of convert({ ...parts, original, inFile })) {
    yield "line" in entry ? { ...entry, line: inFile(entry.line).line } : entry;
  }
}

/** Tells of the headings that are in no memory. */
export function bareHeadingNotices(input: Input, { inFile }: MarkdownDocument, lines: readonly number[]): Entry[] {
  return lines.map((line) => leftOut("headings with nothing under them", lineIn(input, inFile(line).line)));
}
