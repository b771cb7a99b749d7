/** Scripts that put no spaces between words. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Hangul}]/u;

function folded(text: string): string {
  return text.normalize("NFKC").toLowerCase().replace(/[‘’]/g, "'").replaceAll("ё", "е").replace(/\s+/g, " ").trim();
}

/** `ending` is how many more characters the last word may have. */
function occurs(text: string, wanted: string, joins: (left: string, right: string) => boolean, ending = 0): boolean {
  const [within, sought] = [folded(text), folded(wanted)];
  if (sought === "") return false;
  const isInsideWord = (at: number): boolean => joins(within.charAt(at - 1), within.charAt(at));
  for (let at = within.indexOf(sought); at >= 0; at = within.indexOf(sought, at + 1)) {
    if (isInsideWord(at)) continue;
    for (let end = at + sought.length; end <= at + sought.length + ending; end++) if (!isInsideWord(end)) return true;
  }
  return false;
}

/** Whether a text holds another, up to case and spacing. Part of a word counts, but 80 is not found in 8080. */
export function mentions(text: string, wanted: string): boolean {
  return occurs(text, wanted, (left, right) => /^\d\d$/.test(left + right));
}

function joinsLetters(left: string, right: string): boolean {
  return /^[\p{L}\p{N}]{2}$/u.test(left + right) && !UNSPACED.test(left + right);
}

/** As `mentions`, but only whole words count: "no" is not found in "know". */
export function mentionsWhole(text: string, wanted: string): boolean {
  return occurs(text, wanted, joinsLetters);
}

/** As `mentionsWhole`, but a longer word may be inflected: "Friday" is in "Fridays", and "Java" is not in "JavaScript". */
export function mentionsWord(text: string, wanted: string): boolean {
  return occurs(text, wanted, joinsLetters, /\p{L}{4}$/u.test(wanted) ? 2 : 0);
}
