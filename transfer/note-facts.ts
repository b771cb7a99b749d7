/** basic-memory's facts: the list items of a note that are memories of their own. */
import { outlineOf } from "./input/markdown-blocks.ts";
import type { MarkdownDocument } from "./markdown-document.ts";

export interface Fact {
  readonly line: number;
  readonly text: string;
  readonly category: string;
  /** Its headings and what leads in to it. */
  readonly context: readonly string[];
  /** What stays the same as long as its first line does. */
  readonly identity: string;
}

/** `- [category] text`. Not a checkbox, a Markdown link or a wiki link. */
const FACT = /^\s*[-*+][ \t]+\[([^[\]()]{2,60})\][ \t]+(\S.*)$/;
const TAGGED = /^\s*[-*+][ \t]+(?!\[.\])()(.*\s#[^\s#].*)$/;
/** Brackets also hold timecodes, dates, ticket numbers and footnotes, and those belong to the text around them. */
const CATEGORY = /^\p{L}[\p{L}\p{M} _/&-]*$/u;
const CATEGORY_WITH_DIGITS = /^(?!.*\d[:./-]\d)(?=.*\p{L})/u;
/** The heading that basic-memory's facts usually stand under, which says nothing about them. */
const USUAL_HEADING = /^observations:?$/i;

/** Only basic-memory, which gives every note a permalink, means a bullet with a tag as a fact. */
function factOn(line: string, isBasicMemory: boolean): { category: string; text: string } | undefined {
  const [, category, text] = FACT.exec(line) ?? (isBasicMemory ? TAGGED.exec(line) : null) ?? [];
  const isCategory = category === "" || (isBasicMemory ? CATEGORY_WITH_DIGITS : CATEGORY).test(category ?? "");
  return isCategory ? { category, text } : undefined;
}

/** A note's facts, and its text without them. */
export async function takeFacts({
  fields,
  body,
  bodyLine,
  inFile,
}: MarkdownDocument): Promise<{ facts: Fact[]; rest: string }> {
  const read = (line: string): ReturnType<typeof factOn> => factOn(line, Boolean(fields.permalink));
  const lines = body.split("\n");
  // Parsing is slow, and most notes have no line that could be a fact.
  if (!lines.some(read)) return { facts: [], rest: body.trim() };

  const taken = new Set<number>();
  const facts = (await outlineOf(body, 0)).items.flatMap(({ line: first, lastLine, context }): Fact[] => {
    const fact = read(lines[first]);
    if (!fact) return [];
    for (let at = first; at <= lastLine; at++) taken.add(at);
    const line = first + bodyLine;
    return [
      {
        line,
        category: fact.category,
        text: [fact.text, ...lines.slice(first + 1, lastLine + 1)].join("\n"),
        context: context.filter((above) => !USUAL_HEADING.test(above) && !read(`- ${above}`)),
        identity: read(inFile(line).text)?.text ?? fact.text,
      },
    ];
  });
  return {
    facts,
    rest: lines
      .filter((_, at) => !taken.has(at))
      .join("\n")
      .trim(),
  };
}
