/** Scripts that put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}]/u;

function folded(text: string): string {
  return text.normalize("NFKC").toLowerCase().replace(/[‘’]/g, "'").replaceAll("ё", "е").replace(/\s+/g, " ").trim();
}

function occurs(text: string, wanted: string, joins: (left: string, right: string) => boolean): boolean {
  const [within, sought] = [folded(text), folded(wanted)];
  if (sought === "") return false;
  const isInsideWord = (at: number): boolean => joins(within.charAt(at - 1), within.charAt(at));
  for (let at = within.indexOf(sought); at >= 0; at = within.indexOf(sought, at + 1)) {
    if (!isInsideWord(at) && !isInsideWord(at + sought.length)) return true;
  }
  return false;
}

/** Whether a text holds another, up to case and spacing. Part of a word counts, but 80 is not found in 8080. */
export function mentions(text: string, wanted: string): boolean {
  return occurs(text, wanted, (left, right) => /^\d\d$/.test(left + right));
}

/** As `mentions`, but only whole words count: "no" is not found in "know". */
export function mentionsWhole(text: string, wanted: string): boolean {
  return occurs(text, wanted, (left, right) => /^[\p{L}\p{N}]{2}$/u.test(left + right) && !UNSPACED.test(left + right));
}
