/** Every look around a position is bounded, which is what keeps scrubbing linear in time. */
const LINE_REACH = 200;

/** A pattern that matches what any of `patterns` does, so that each can have a line and a comment. */
export function anyOf(patterns: readonly RegExp[], flags = ""): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"), flags);
}

/** What a sticky pattern matches at a position, or "". */
export function readAt(pattern: RegExp, text: string, position: number): string {
  pattern.lastIndex = position;
  return pattern.test(text) ? text.slice(position, pattern.lastIndex) : "";
}

/** The near part of the line before a position. */
export function lineBefore(text: string, position: number): string {
  const near = text.slice(Math.max(0, position - LINE_REACH), position);
  return near.slice(near.lastIndexOf("\n") + 1);
}

/** The near part of the line from a position on. */
export function lineAfter(text: string, position: number): string {
  const near = text.slice(position, position + LINE_REACH);
  const end = near.search(/[\r\n]/);
  return end < 0 ? near : near.slice(0, end);
}

/** The parts of a name or phrase, in lower case and without digits: `X509APIKey_v2` gives x, api, key, v. */
export function wordsOf(name: string): string[] {
  const words = name.match(/[A-Z]+(?![a-zß-ɏ])|[A-ZÀ-Þ]?[a-zß-ɏͰ-ԯḀ-ỿ]+/g) ?? [];
  return words.map((word) => word.toLowerCase());
}
