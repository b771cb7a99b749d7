import { type Child, h } from "../dom.ts";
import { preview } from "../format.ts";

/** How much of a text is shown before its first match. */
const LEAD = 60;

const escaped = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** Matches any of these words, but not inside a longer word. */
export function wordsPattern(words: readonly string[] = []): RegExp | undefined {
  if (words.length === 0) return undefined;
  const choices = words.toSorted((a, b) => b.length - a.length).map(escaped);
  return new RegExp(`(?<!\\p{LC})(${choices.join("|")})(?!\\p{LC})`, "u");
}

/** Matches this text whatever its case and spacing, as an exact search does. */
export function phrasePattern(phrase: string): RegExp {
  return new RegExp(`(${phrase.split(/\s+/).map(escaped).join("\\s+")})`, "iu");
}

export function marked(text: string, pattern: RegExp | undefined): Child {
  return pattern ? text.split(pattern).map((part, at) => (at % 2 === 1 ? h("mark", {}, part) : part)) : text;
}

/** A preview that starts near the first match. */
export function excerpt(text: string, pattern: RegExp | undefined): string {
  const first = pattern ? text.search(pattern) : -1;
  if (first <= 2 * LEAD) return preview(text);
  const lead = text.slice(first - LEAD, first).replace(/^\S*\s+/, "");
  const passed = text.slice(0, first - lead.length);
  const line = passed.slice(passed.lastIndexOf("\n") + 1);
  // Code or bold that the cut falls into is opened again, or its closing marker would open another.
  const reopened = ["**", "`"].filter((marker) => line.split(marker).length % 2 === 0).join("");
  return `… ${reopened}${preview(lead.toWellFormed() + text.slice(first))}`;
}
