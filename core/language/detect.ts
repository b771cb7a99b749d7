import { wordSet } from "./word-set.ts";

export type Language = "english" | "russian" | "other";

/** A text's opening tells its language as well as all of it does. */
const SAMPLE_LENGTH = 600;

/** Letters that are not part of an identifier, such as the "com" of a host name. */
const WORD = /(?<![\p{L}\p{M}\w./@-])[\p{L}\p{M}]+(?![\p{L}\p{M}\w/@]|[.-]\w)|\p{Lo}+/gu;

const ENGLISH = wordSet(`the is are was were has have had of to and for with that this it not we you they he she my our
  his her their from by at be been does did what when where which who how why should must will would can now never use uses`);

/** Frequent words of other languages in Latin letters that are not also English words or usual abbreviations. */
const FOREIGN =
  wordSet(`der die das und ist nicht ein eine einen mit auf für wir ich sind wird zu zum zur von dem den im
  jetzt mein meine unser unsere nach bei wie wann wer ihr hat kein keine läuft wohnt
  el los las es está esta una por para con del que ahora mi en y se su muy pero nuestro usa vive cuando donde
  le la les est une des du et pas dans sur pour nous je avec qui au aux sont mon maintenant habite utilise
  il di che è non della sono gli nel per ora uno alla não uma com em são da agora meu minha
  het een van niet ik wij voor zijn naar jest nie się na że teraz och är att inte på bir ve için değil yang dan ini`);

/** Letters of Ukrainian, Belarusian, Serbian, Macedonian and Kazakh that Russian lacks. */
const NOT_RUSSIAN = /[іїєґўђјљњћџѓќѕәғқңөұү]/u;

/**
 * The language of a text, as far as our rules tell them apart. Terse notes and code in Latin letters count as English,
 * and Russian may be full of Latin identifiers.
 */
export function languageOf(text: string): Language {
  const sample = text.slice(0, SAMPLE_LENGTH).toLowerCase();
  const words = sample.match(WORD) ?? [];
  const count = (test: (word: string) => boolean): number => words.filter(test).length;
  const english = count((word) => ENGLISH.has(word));
  const cyrillic = count((word) => /\p{Script=Cyrillic}/u.test(word));
  if (cyrillic > english) return NOT_RUSSIAN.test(sample) ? "other" : "russian";
  const foreign = count((word) => FOREIGN.has(word) || /[^\p{Script=Latin}\p{M}]/u.test(word));
  const accented = count((word) => /[^a-z]/.test(word));
  const tolerated = english + (words.length - accented) / 8;
  return /\p{L}/u.test(sample) && foreign + accented / 2 <= tolerated ? "english" : "other";
}
