import { wordSet } from "../language/word-set.ts";

const STANDS_IN = new RegExp(
  [
    /\[redacted|[<{[(]|[*x.•…]+$|your[_-]/,
    /\$[{(]|\$[A-Z_]+$|\$[a-z_]+$|%\w+%|[A-Z]+(?:_[A-Z]+)+$/,
    /(?:process|import|os|env|self|this|config|settings|secrets|var|req|args)\.|[A-Za-z_.]+[([]/,
    /[a-z]+(?:_[a-z]+)*_(?:token|password|secret|key)$|[a-z]+(?:Token|Password|Secret|Key)$/,
    /~?\.{0,2}\/[a-z.][a-z_.-]*\/|[a-z]+:\/\//,
  ]
    .map(({ source }) => `^(?:${source})`)
    .join("|"),
);

const NOT_A_VALUE =
  wordSet(`true false null none nil undefined string str secretstr number int bool boolean required optional
  yes no password secret token empty expired invalid missing`);

/** Algorithms, products, amounts, dates and tickets, which have digits and are no secret. */
const TERM_OF_ART =
  /^(?:(?:sha|aes|rsa|hs|rs|es|base|utf|argon|pbkdf|oauth|md|ed|x)-?\d{1,5}(?:id|[id])?|1password|auth0|[\d.]{1,5}-?(?:ms|s|min|h|d|bits?|bytes?|chars?|characters?|digits?|days?|hours?)|\d{4}-\d\d-\d\d)(?:-[a-z]+)*$/i;
const TICKET = /^[A-Z]{2,10}-\d{1,6}$/;

/** Whether a value only names, describes or stands in for a secret: `$TOKEN`, `<password>`, a path, a type. */
export function isReference(value: string): boolean {
  return STANDS_IN.test(value) || NOT_A_VALUE.has(value.toLowerCase());
}

/** Whether a value is no word or term of art. */
export function looksRandom(value: string): boolean {
  if (value.length < 6 || /\s/.test(value) || TERM_OF_ART.test(value) || TICKET.test(value)) return false;
  const innerCapitals = value.match(/\p{Ll}\p{Lu}/gu)?.length ?? 0;
  return /\d|[!@#$%^&*+=]\p{L}|^\p{Lu}.*[!@#$%]$|^\p{L}{24,}$/u.test(value) || innerCapitals >= 4;
}
