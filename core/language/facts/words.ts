import { tagSentences } from "../english.ts";
import { keyOf } from "./keys.ts";
import { kindsOf } from "./kinds.ts";
import { measureAt } from "./measures.ts";
import { NUMBERED } from "./nouns.ts";

export interface Word {
  /** In lower case. */
  readonly text: string;
  readonly lemma: string;
  readonly key: string;
  /** A Universal Dependencies part of speech. `NUM` is a measure, and `PROPN` any name or identifier. */
  readonly tag: string;
  readonly kinds: readonly string[];
}

/** Paths, addresses, versions and `c++` stay whole. Signs that can carry meaning are tokens too. */
const TOKEN =
  /(?:[~.]{0,2}\/|--?|[.$€£₽#@+])?[\p{L}\p{N}_](?:[\p{L}\p{M}\p{N}_]|[-./:@+]+(?=[\p{L}\p{N}_])|(?<=\d),(?=\d))*[+#%/€₽$]*|[^\s"'«»“”().]/gu;

const RUSSIAN_VERB =
  /^[а-я]{2,}(?:[аяеу](?:ет|ют|ем)|[аяу]ю|[еиюуя]тся|[аияе]ть(?:ся)?|[ауя]й(?:те)?|(?:[аия]л|ел)(?:[аи]|ся|[аио]сь)?)$/;
const RUSSIAN_NOUN =
  /(?:зал|канал|сигнал|терминал|журнал|филиал|интервал|квартал|портал|материал|правил|отдел|раздел|предел|недел|модел|детал|стил|профил|михаил|павел|памят|трамва|случа)[аиьй]?$/;
const RUSSIAN_ADJECTIVE = /(?:[ыи]й|ая|[ое]е|[ыи]е|[ае]н[аоы]?)$/;

export function tokensOf(text: string): string[] {
  return text.match(TOKEN) ?? [];
}

/** The words of one English or Russian clause. A number and its unit are one word. */
export function wordsOf(text: string): Word[] {
  const tokens = tokensOf(text);
  const lower = tokens.map((token) => token.toLowerCase());
  // The tagger splits identifiers, so it reads stand-ins, and its words line up with ours.
  const tagged = tagSentences(tokens.map(standIn).join(" ")).flat();
  const words: Word[] = [];
  for (let at = 0; at < tokens.length; ) {
    const text = lower[at] ?? "";
    const measure = measureAt(lower.slice(at, at + 4));
    const numbered =
      /\d/.test(text) &&
      (measure?.length ?? 1) === 1 &&
      (NUMBERED.has(words.at(-1)?.key ?? "") || /^(?:#\d|[A-Z]{2,}-\d{2,}$)/.test(tokens[at] ?? ""));
    if (numbered) words.push({ text, lemma: text, key: text.replace("#", ""), tag: "PROPN", kinds: ["scope"] });
    else if (measure)
      words.push({ text: measure.key, lemma: text, key: measure.key, tag: "NUM", kinds: [measure.kind] });
    else words.push(plainWord(tokens[at] ?? "", at, tagged.length === tokens.length ? tagged[at] : undefined));
    at += numbered ? 1 : (measure?.length ?? 1);
  }
  return words;
}

/** A capital at the start of a clause is no sign of a name. */
function standIn(token: string, at: number): string {
  if (/^(?:[a-z]{1,24}|[,:])$/i.test(token)) return at === 0 ? token.toLowerCase() : token;
  return /^\W?\d/.test(token) ? "5" : "thing";
}

function plainWord(token: string, at: number, tagged: { lemma: string; tag: string } | undefined): Word {
  const text = token.toLowerCase();
  const english = /^[a-z]+$/.test(text);
  const key = keyOf(text);
  const lemma = english ? (tagged?.lemma ?? text) : text;
  const named = (at > 0 && /^\p{Lu}./u.test(token)) || /[\d_./@#]/.test(text);
  const guessed = english ? (tagged?.tag ?? "NOUN") : russianTag(text);
  const tag = named ? "PROPN" : guessed;
  return { text, lemma, key, tag, kinds: [...kindsOf(key), ...shapeOf(text)] };
}

function russianTag(word: string): string {
  if (RUSSIAN_VERB.test(word) && !RUSSIAN_NOUN.test(word)) return "VERB";
  return RUSSIAN_ADJECTIVE.test(word) ? "ADJ" : "NOUN";
}

function shapeOf(text: string): string[] {
  if (/^[^@]+@.+\./.test(text)) return ["email"];
  if (/^https?:|\.(?:com|org|net|io|dev|ru|internal|local)(?:[:/]|$)/.test(text)) return ["address"];
  if (/^[a-z]{2}-[a-z]+-?\d$/.test(text)) return ["region"];
  if (/^(?:utc|gmt)[+-]\d/.test(text)) return ["timezone"];
  if (/^[#]\p{L}/u.test(text)) return ["channel"];
  if (/\p{L}\/|\/\p{L}|^__/u.test(text)) return ["path"];
  // Names that differ only in their digits, such as `db-01` and `db-02`, are of one kind.
  return /\d/.test(text) ? [text.replace(/[\d.]+/g, "#")] : [];
}
