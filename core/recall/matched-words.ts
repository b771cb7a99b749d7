import { termsOf, termsOfWord, wordsOf } from "../search/terms.ts";

const MOST_WORDS = 50;
/** Scripts without case put no spaces between words either, so a whole "word" of theirs may be a sentence. */
const CASELESS = /^\p{Lo}+$/u;

/** The words of `text`, as it writes them, that a search for `query` matches: "deploying" finds "Deploys". */
export function matchedWords(query: string, text: string): string[] {
  const wanted = new Set(termsOf(query));
  const matched = wordsOf(text).flatMap((word) =>
    termsOfWord(word)
      .filter((term) => wanted.has(term))
      .map((term) => (CASELESS.test(term) ? term : word)),
  );
  return [...new Set(matched)].slice(0, MOST_WORDS);
}
