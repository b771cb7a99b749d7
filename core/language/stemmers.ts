import { stem } from "porter2";
import snowball from "snowball-stemmers";

const russian = snowball.newStemmer("russian");

/** Snowball's English algorithm, from a library that runs it six times as fast as the general one. For a lower-case word. */
export const englishStem: (word: string) => string = stem;

export function russianStem(word: string): string {
  return russian.stem(word);
}
