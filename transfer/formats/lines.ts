import type { Format } from "../format.ts";
import { entriesOfLines } from "../scrub-lines.ts";

const MARKUP = /^\s*(?:<\?xml|<!doctype|<html|%PDF|\{\\rtf)/i;
const BULLET = /^\s*[-*•]\s+/;
/** A line without this is empty, or only draws a rule or a fence. */
const WORD = /[^\s\p{Cc}=*_`-]/u;

/** Plain text, one memory a line. */
export const lines: Format = {
  name: "lines",
  generic: true,
  recognises: ({ start }): boolean => start !== "" && !MARKUP.test(start),
  read: (input) =>
    entriesOfLines(input, input.lines(), (text) => (WORD.test(text) ? text.replace(BULLET, "").trim() : undefined)),
};
