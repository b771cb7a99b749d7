import type { Triple } from "../language/english.ts";
import { isEveryday, termsOfWord, wordsOf } from "../search/terms.ts";

/** How a text uses a term: as an identifier or proper name, as the subject of a verb, or as any other word. */
export type Mention = "name" | "subject" | "word";

/** What a text is about shows early. */
const READ_LENGTH = 1200;

/** Has a capital, or is shaped like an identifier: a letter beside a digit or a joint. */
const NAME = /\p{Lu}|\p{L}[\p{N}_./+#@-]/u;
const PLAIN_CAPITAL = /^\p{Lu}[\p{Ll}'’]*$/u;
const SENTENCE_END = /[.!?:]\s+|\n/;

/** The search terms of a text's words, each with its most telling use. */
export function mentionsOf(text: string, triples: readonly Triple[]): Map<string, Mention> {
  const subjects = new Set(triples.map(({ subject }) => subject));
  const mentions = new Map<string, Mention>();
  for (const sentence of text.slice(0, READ_LENGTH).split(SENTENCE_END)) {
    for (const [at, word] of wordsOf(sentence).entries()) {
      const [term] = termsOfWord(word);
      if (!term || term.length < 2 || !/\p{L}/u.test(term) || isEveryday(term)) continue;
      if (NAME.test(word) && (at > 0 || !PLAIN_CAPITAL.test(word))) mentions.set(term, "name");
      else if (!mentions.has(term)) mentions.set(term, subjects.has(word.toLowerCase()) ? "subject" : "word");
    }
  }
  return mentions;
}
