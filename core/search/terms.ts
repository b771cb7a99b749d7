/** Turns text into search terms: "Retrying getUserById" gives retri, getuserbyid, get, user and id. */
import { englishStem, russianStem } from "../language/stemmers.ts";
import { EVERYDAY_WORDS, IRREGULAR_FORMS, STOP_WORDS } from "./word-lists.ts";

/** A word, or an identifier with its joints and tail: `ERR_4021`, `k=60`, `v1.2.3`, `src/db.ts`, `C++`. */
const WORD = /[\p{L}\p{N}\p{M}]+(?:(?:[-./:=@'’]|_+|::)[\p{L}\p{N}\p{M}]+)*(?:\+\+|#)?/gu;
const ASCII_WORD = /[A-Za-z0-9]+(?:(?:[-./:=@']|_+|::)[A-Za-z0-9]+)*(?:\+\+|#)?/g;
const NOT_ASCII = /[^\0-\x7f]/;

/** Scripts that put no spaces between words, or glue particles to them. */
const UNSPACED = /([\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]+)/u;
const HAN = /\p{sc=Han}/u;
const JOINT = /[^\p{L}\p{N}\p{M}]+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const CONTRACTION = /(?:'(?:s|m|d|re|ve|ll)|n't)$/i;
const LATIN_ACCENT = /(?<=[a-z])\p{M}+/gu;

const LONGEST_TERM = 100;
const MOST_CACHED = 100_000;

const cache = new Map<string, readonly string[]>();

let everyday: Set<string> | undefined;

/** Whether a term is so common in any talk that sharing it says little. */
export function isEveryday(term: string): boolean {
  everyday ??= new Set([...EVERYDAY_WORDS].flatMap(termsOfWord));
  return everyday.has(term);
}

/** The words and identifiers of a text, as written. */
export function wordsOf(text: string): string[] {
  return (NOT_ASCII.test(text) ? text.normalize("NFKC").match(WORD) : text.match(ASCII_WORD)) ?? [];
}

/** What a text is searched by, in order and with repeats: stems, identifiers whole and in parts, and CJK bigrams. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const word of wordsOf(text)) {
    for (const term of termsOfWord(word)) terms.push(term);
  }
  return terms;
}

/** The first term stands for the whole word. A stop word has none. */
export function termsOfWord(word: string): readonly string[] {
  let terms = cache.get(word);
  if (terms) return terms;
  terms = analyse(word.replaceAll("’", "'"));
  if (cache.size >= MOST_CACHED) cache.clear();
  if (word.length <= LONGEST_TERM) cache.set(word, terms);
  return terms;
}

/** Roughly which letters a text is written in. Texts that differ in this share few words, whatever they mean. */
export function scriptOf(text: string): "latin" | "cyrillic" | "other" {
  const start = text.slice(0, 100);
  if (!NOT_ASCII.test(start)) return "latin";
  if (/[а-я]{3}/i.test(start)) return "cyrillic";
  return /[^\P{L}\p{sc=Latin}]{2}/u.test(start) ? "other" : "latin";
}

function analyse(word: string): string[] {
  if (UNSPACED.test(word)) {
    return word.split(UNSPACED).flatMap((run, i) => (i % 2 === 1 ? bigrams(run) : termsOf(run)));
  }
  if (STOP_WORDS.has(word.toLowerCase())) return [];
  const bare = word.replace(CONTRACTION, "");
  const parts = bare.split(JOINT).filter(Boolean);
  if (parts[0] === bare) return stem(bare);
  // "GitHub" has to meet "github", which is stemmed like any other word.
  const whole = /^\p{L}+$/u.test(bare) ? stem(bare) : [fold(bare)];
  return [...whole, ...parts.flatMap(stem)];
}

function stem(word: string): string[] {
  const folded = fold(word);
  if (STOP_WORDS.has(folded)) return [];
  if (/^[a-z]+$/.test(folded)) return [englishStem(IRREGULAR_FORMS.get(folded) ?? folded)];
  return [/^[а-я]+$/.test(folded) ? russianStem(folded) : folded];
}

function fold(word: string): string {
  const lower = word.slice(0, LONGEST_TERM).toLowerCase();
  if (!NOT_ASCII.test(lower)) return lower;
  return lower.normalize("NFD").replace(LATIN_ACCENT, "").normalize("NFC").replaceAll("ё", "е");
}

/** A Han character can be a word alone, so it is a term too. */
function bigrams(run: string): string[] {
  const characters = [...run];
  const pairs = characters.slice(1).map((character, i) => characters[i] + character);
  return pairs.length === 0 ? characters : [...pairs, ...characters.filter((character) => HAN.test(character))];
}
