/**
 * A pattern for any of the alternatives as whole words, since `\b` knows only Latin letters.
 * Alternatives are parted by a comma and white space, and `~` stands for any ending.
 */
export function wholeWords(alternatives: string): string {
  const body = alternatives.trim().split(/,\s+/).join("|").replaceAll("~", "\\p{L}*");
  return `(?<![\\p{L}\\p{N}_/-])(?:${body})(?![\\p{L}\\p{N}_/-])`;
}
