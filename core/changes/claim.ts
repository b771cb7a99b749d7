/** A sentence or a few, read for what the judge compares: its terms in order, its values and its signs of change. */
import { CHANGES, patternOf, SIGNS, type Sign } from "../language/signs.ts";
import { wholeWords } from "../language/whole-words.ts";
import { isEveryday, termsOfWord, wordsOf } from "../search/terms.ts";

export interface Word {
  /** The stem of the whole word. */
  readonly term: string;
  /** With the parts of an identifier. */
  readonly terms: readonly string[];
  /** A `name` is capitalised or spelt like code. */
  readonly sort: "number" | "name" | "plain";
  /** Its place among all the words, stop words included. */
  readonly at: number;
  /** How much sharing it says. */
  readonly weight: number;
}

export interface Claim {
  /** Without stop words, and without the words that only tell of a change. */
  readonly words: readonly Word[];
  readonly terms: ReadonlySet<string>;
  /** Every word, in lower case. */
  readonly written: readonly string[];
  /** The places of the words that show each sign. */
  readonly signs: Readonly<Record<Sign, readonly number[]>>;
  /** The stages of deployment that it names, and the sorts of quantity, each as a set of bits. */
  readonly stages: number;
  readonly quantities: number;
  /** It reports an event, which stays true whatever follows. */
  readonly isEvent: boolean;
}

const NUMBER =
  /^v?\d|^(?:two|three|four|five|six|seven|eight|nine|ten|twelve|twenty|thirty|дв[ае]|двух|три|тр[её]х|пять|десять)$/i;
const CODE = /[\d_./:]|.\p{Lu}/u;
const EVENT =
  /^(?:(?:I|we) )?\p{L}{2,}[^e\s]ed\b|^[^.;:]*\b(?:was|were|chose|выбрали)\b|^(?:I|we) (?:bought|ran|slept|went|saw|met|read|ate)\b|^(?:[ЯМ]ы? )?[а-яё]{3,}[аиеяу]л[аи]?(?:сь|ся)? /iu;
/** It is told in the past, and holds until it is taken back. */
const DECISION = /^(?:\S+ )?(?:decided|agreed|planned|решили?|договорились) /iu;
const WEIGHTS = { everyday: 0.3, number: 0.5, plain: 1, name: 1.5 };

const compiled = (words: string): RegExp => new RegExp(wholeWords(words), "iu");
/** Doing a thing by hand is what so many changes end that its wordings count as one word. */
const BY_HAND = new RegExp(wholeWords("by hand, manual, вручную, руками, ручн~"), "giu");
const STAGES = [
  "prod, production, прод[еау]?, продакшен~",
  "staging, стейдж~, стенд~",
  "dev, development, local, locally, локальн~",
].map(compiled);
const QUANTITIES = [
  `\\d+ ?(?:ms|s|m|h|d), (?:second|minute|hour|day|week|month|year)s?, (?:dai|week|month|night|hour|quarter)ly,
    секунд~, минут~, час(?:а|ов)?, дн(?:я|ей), день, сут(?:ки|ок), недел~, месяц~, еже~`,
  "(?:mon|tues|wednes|thurs|fri|satur|sun)days?, понедельник~, вторник~, сред[ауыа]м?, четверг~, пятниц~, суббот~, воскресен~",
  `january, february, march, april, june, july, august, september, october, november, december,
    январ~, феврал~, марта?, апрел~, мая, июн~, июл~, август~, сентябр~, октябр~, ноябр~, декабр~`,
  "\\d*[kmgt]i?b, [кмгт]б, \\p{L}+байт~",
  "\\d+(?::\\d\\d| ?[ap]m)",
  "v?\\d+\\.\\d+",
  "[$€£]\\d+k?, dollars?, euros?, рубл~",
].map(compiled);

const MOST_KEPT = 200;
/** One new text is held against a dozen others in turn. */
const kept = new Map<string, Claim>();

export function claimOf(text: string): Claim {
  if (kept.size >= MOST_KEPT) kept.clear();
  const claim = kept.get(text) ?? read(text);
  kept.set(text, claim);
  return claim;
}

function read(text: string): Claim {
  const written = wordsOf(text.replace(BY_HAND, "manually"));
  const line = written.join(" ");
  const placesOf = (sign: Sign): number[] =>
    [...line.matchAll(patternOf(sign))].flatMap(({ 0: found, index }) => {
      const first = line.slice(0, index).split(" ").length - 1;
      return found.split(" ").map((_, at) => first + at);
    });
  const signs = Object.fromEntries(SIGNS.map((sign) => [sign, placesOf(sign)])) as Record<Sign, number[]>;
  const telling = new Set(CHANGES.flatMap((sign) => signs[sign]));
  const opening = new Set(text.match(/(?<=^|[.!?]\s+)\p{Lu}\p{Ll}*/gu));
  const words = written.flatMap((word, at): Word[] => {
    const terms = termsOfWord(word);
    if (terms.length === 0 || telling.has(at)) return [];
    const isName = CODE.test(word) || (/^\p{Lu}/u.test(word) && !opening.has(word));
    const sort = NUMBER.test(word) ? "number" : isName ? "name" : "plain";
    return [
      {
        term: terms[0],
        terms,
        sort,
        at,
        weight: WEIGHTS[sort === "plain" && isEveryday(terms[0]) ? "everyday" : sort],
      },
    ];
  });
  const bitsOf = (patterns: readonly RegExp[]): number =>
    patterns.reduce((bits, pattern, at) => bits | (Number(pattern.test(text)) << at), 0);
  return {
    words,
    terms: new Set(words.flatMap(({ terms }) => terms)),
    written: written.map((word) => word.toLowerCase()),
    signs,
    stages: bitsOf(STAGES),
    quantities: bitsOf(QUANTITIES),
    isEvent: EVENT.test(text) && !DECISION.test(text),
  };
}

/** How much of a word a claim holds: 1 for the word or a near form of it, and less for a part of an identifier. */
export function heldBy({ terms }: Claim, word: Word): number {
  if (terms.has(word.term)) return 1;
  if (word.sort === "number") return 0;
  if (word.terms.length > 1) return word.terms.filter((term) => terms.has(term)).length / word.terms.length;
  // Stemmers part "deploy" from "deployment", and most Russian words from their relatives.
  const root = word.term.slice(0, Math.max(4, word.term.length - 2));
  for (const term of terms) {
    if (root.length >= 4 && term.length >= 4 && (term.startsWith(root) || word.term.startsWith(term))) return 1;
  }
  return 0;
}

export function shows({ signs }: Claim, ...wanted: Sign[]): boolean {
  return wanted.some((sign) => signs[sign].length > 0);
}
