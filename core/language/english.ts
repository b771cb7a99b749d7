import model from "wink-eng-lite-web-model";
import winkNLP, { type ItemSentence, type WinkMethods } from "wink-nlp";
import { languageOf } from "./detect.ts";

/** Who does what to what, in lower case. The object is empty when the verb has none. */
export interface Triple {
  readonly subject: string;
  /** A lemma. */
  readonly verb: string;
  readonly object: string;
  readonly negated: boolean;
}

export interface TaggedWord {
  readonly text: string;
  readonly lemma: string;
  /** A Universal Dependencies part of speech. */
  readonly tag: string;
}

/** A text's main claims come first, and the tagger's time grows with length. */
const TAGGED_LENGTH = 2000;
const LONGEST_WORD = 60;
const NOUN_PHRASE = new Set(["NOUN", "PROPN", "PRON", "NUM", "ADJ", "X"]);
const VERB_GROUP = new Set(["VERB", "AUX", "ADV", "PART"]);
const NEGATION = /^(?:not|n't|never|no|cannot)$/;

let tagger: WinkMethods | undefined;

export function isEnglish(text: string): boolean {
  return languageOf(text) === "english";
}

/** The sentences of an English text, each word with its lemma and part of speech. */
export function tagSentences(text: string): TaggedWord[][] {
  tagger ??= winkNLP(model, ["sbd", "pos"]);
  const { its } = tagger;
  // The tokenizer's patterns are slow on long unbroken runs, which are never words.
  const readable = text.slice(0, TAGGED_LENGTH).replace(/\S+/g, (run) => (run.length > LONGEST_WORD ? "it" : run));
  const sentences: TaggedWord[][] = [];
  tagger
    .readDoc(readable)
    .sentences()
    .each((sentence: ItemSentence) => {
      const tokens = sentence.tokens();
      const lemmas = tokens.out(its.lemma as typeof its.value);
      const tags = tokens.out(its.pos);
      sentences.push(
        tokens
          .out()
          .map((word, at) => ({ text: word, lemma: (lemmas[at] ?? word).toLowerCase(), tag: tags[at] ?? "X" })),
      );
    });
  return sentences;
}

/** One triple for each group of verbs. A command has an empty subject. Other languages have none. */
export function triplesOf(text: string): Triple[] {
  return isEnglish(text) ? tagSentences(text).flatMap(triplesOfSentence) : [];
}

function triplesOfSentence(words: readonly TaggedWord[]): Triple[] {
  const triples: Triple[] = [];
  let subject = "";
  for (let at = 0; at < words.length; ) {
    const phrase = runAt(words, at, NOUN_PHRASE);
    const group = runAt(words, at, VERB_GROUP);
    if (phrase.length > 0) subject = spell(phrase);
    at += Math.max(1, phrase.length, group.length);
    const verb = group.findLast(({ tag }) => tag === "VERB") ?? group.findLast(({ tag }) => tag === "AUX");
    if (!verb) continue;
    const lead = runAt(words, at, new Set(["DET", "ADP"]));
    const object = runAt(words, at + lead.length, NOUN_PHRASE);
    const negated = [...group, ...lead].some((word) => NEGATION.test(word.text.toLowerCase()));
    triples.push({ subject, verb: verb.lemma, object: spell(object), negated });
    at += lead.length + object.length;
  }
  return triples;
}

function runAt(words: readonly TaggedWord[], start: number, tags: ReadonlySet<string>): TaggedWord[] {
  const end = words.findIndex((word, at) => at >= start && !tags.has(word.tag));
  return words.slice(start, end < 0 ? words.length : end);
}

function spell(words: readonly TaggedWord[]): string {
  return words.map((word) => word.text.toLowerCase()).join(" ");
}
