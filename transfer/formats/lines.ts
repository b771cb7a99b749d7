import type { Entry, Format, Input } from "../format.ts";
import { TOO_LONG } from "../limits.ts";

const MARKUP = /^\s*(?:<\?xml|<!doctype|<html|%PDF|\{\\rtf)/i;
const BULLET = /^\s*[-*•]\s+/;

/** Plain text, one memory a line. */
export const lines: Format = {
  name: "lines",
  generic: true,
  recognises: ({ start }): boolean => start !== "" && !MARKUP.test(start),
  async *read(input: Input): AsyncGenerator<Entry> {
    for await (const { line, text } of input.lines()) {
      if (text === null) yield { line, error: TOO_LONG };
      else if (/[^\s\p{Cc}=*_-]/u.test(text)) yield { line, raw: { content: text.replace(BULLET, "").trim() } };
    }
  },
};
