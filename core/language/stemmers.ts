import snowball from "snowball-stemmers";

const english = snowball.newStemmer("english");
const russian = snowball.newStemmer("russian");

/** For a lower-case word. */
export function englishStem(word: string): string {
  return english.stem(word);
}

export function russianStem(word: string): string {
  return russian.stem(word);
}
