import { termsOfWord, wordsOf } from "../search/terms.ts";

/** A text's subject shows early. */
const READ_LENGTH = 1200;

/** Capitalised, or shaped like an identifier: letters with a digit, a capital or a joint among them. */
const NAME = /\p{Lu}|\p{L}[\p{N}_./+#@-]|\p{N}\p{L}{3}/u;
const PLAIN_CAPITAL = /^\p{Lu}[\p{Ll}'’]*$/u;
const SENTENCE_END = /[.!?:]\s+|\n/;

/** The things that a text names, as search terms: identifiers, paths and proper names, in any script with capitals. */
export function entitiesOf(text: string): Set<string> {
  const entities = new Set<string>();
  for (const sentence of text.slice(0, READ_LENGTH).split(SENTENCE_END)) {
    for (const [at, word] of wordsOf(sentence).entries()) {
      if (!NAME.test(word) || (at === 0 && PLAIN_CAPITAL.test(word))) continue;
      const [term] = termsOfWord(word);
      if (term && term.length > 1) entities.add(term);
    }
  }
  return entities;
}
