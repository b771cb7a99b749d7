/** What a value looks like by itself. */
import { MARK } from "./finding.ts";
import { isForeign } from "./names.ts";
import { looksGenerated } from "./randomness.ts";
import { anyOf, wordsOf } from "./scan.ts";
import { NOT_A_VALUE, PLACEHOLDER_WORDS } from "./vocabulary.ts";

/** From the least to the most like a secret. */
export const SHAPE = {
  /** A variable, a placeholder, a path or a message. */
  reference: 0,
  /** `swordfish`, `db-creds-v2`, `Uint8Array`, `482913` */
  words: 1,
  /** A word with digits, as people make passwords: `hunter2` */
  chosen: 2,
  /** The same, made to satisfy a password policy: `Tr0ub4dor&3` */
  hardened: 3,
  /** Hexadecimal, a UUID or the like, which only its name can show to be a key. */
  id: 4,
  generated: 5,
} as const;
export type Shape = (typeof SHAPE)[keyof typeof SHAPE];

/** A mask, a value that was cut short, or where a secret is kept. These may look as generated as a secret does. */
const HIDES = anyOf([
  /^[*xX.•…_#-]+$|\*{4}|[xX]{6}|\.{3}|…|_[xX]{3,}$/,
  /^(?:~|\.{1,2}|\$\w+)?\/[a-z._][a-z\d_.-]+\/[\w./@~-]*$|^\/(?:Users|Library|Volumes)\/|^[A-Z]:\\[\w\\ .-]+$/,
  /^[a-z][a-z\d+]+:\/\/|\]\(https?:|^arn:|^ENC[[(]|^sha\d{1,3}[:-]\S{20}/,
  /^[\w./-]+\.(?:json|ya?ml|toml|txt|md|env|pem|key|crt|p12|jks|conf|ini|sh|[jt]sx?|py|go|rs|rb|java|php|html)(?::[\d:-]+)?$/,
]);

const STANDS_IN = anyOf([
  // A variable or a template.
  /^\\?\$(?:[A-Z_][A-Z\d_]*|[a-z_]+\d?|[A-Z]?[a-z]+(?:[A-Z][a-z]+)+|env:\w+)$|^%\w+%$|^%\(\w+\)s$|^<%=/,
  /^\\?[$#%]?\{[\w .:|'"\\()[\]?/-]*\}$|\$\{[\w.]+(?:\}|:[-?])|^\$?\{\{(?:$|[\s.]|[a-zA-Z]{3})|^\$\([a-zA-Z]{2,}[\w.-]*(?:[ )]|$)/,
  // A placeholder, a symbol, or a file at the root.
  /^<[\wÀ-\uffff .:|/-]+>$|^<[a-zA-Z]+$|^\[[a-zA-Z _-]*\]$|^__\w+__$|^@[a-zA-Z_.]+@?$|^[:!&*][a-z_]+$|^\.{0,2}\/[a-z._-]+$/,
  /^[^a-zA-Z\dÀ-\uffff]{1,7}$|^\d{3}$|^\w["']{2}$|^(?:%[sd]\W?)+$|^[a-z_]+[_-]$|(?:^|[_-])(?:your|YOUR)[-_ A-Z]/,
]);

/** The ids of well-known services and of tool calls. */
const PREFIXED_ID =
  /^(?:req|msg|toolu|srvtoolu|call|chatcmpl|resp|asst|thread|run|file|org|proj|user|usr|cus|sub|pi|ch|evt|price|prod|acct|txn|pk)[_-]\w{12,}$/;
const HEX =
  /^(?:0x)?[\da-f]{16,}$|^(?:[\da-f]{2,}-){3,}[\da-f]{4,}$|^[\w.:-]{0,24}[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** Words that have digits by nature. */
const TERM_OF_ART = anyOf(
  [
    /^(?:sha|aes|rsa|hs|rs|es|ps|base|utf|latin|argon|pbkdf|oauth|md|ed|x|secp|chacha|blake|pkcs|tls|ipv|http|u?int|float|bytes|iso|rfc|fido|saml|ec|win|python|node|php|web|v)-?\d{1,5}(?:[a-z]{1,2}\d?)?(?:[-/+.]\w+)*$/,
    /^(?:1password|auth0|[a-z]\d{1,2}[a-z]s?|2fa)(?:-[a-z]+)*$/,
    // An amount, a date or a version.
    /^[~<>^]?[\d.,]{1,7}\+?-?(?:[kmgx%]|[kmg]i?b|ms|s|sec|mins?|h|hrs?|d|th|px|r?em|(?:bit|byte|char|character|digit|second|minute|hour|day|word)s?)$/,
    /^\d{4}-\d\d-\d\d|^[~^>=<]*v?\d+\.\d+[\w.+-]*$|^\d+[/:]\d+$|^#\d+$/,
  ],
  "i",
);
const TICKET = /^[A-Z]{2,10}-\d{1,6}$/;
const SHORT_COMMIT = /^(?=.*\d)[\da-f]{7,12}$/;
/** Words joined as in a name, an address or a path. */
const JOINED = /^[a-z\d]+(?:[-_./:@]{1,2}[a-z\d]+)+$/i;
/** A capitalised word or two, then a number, as in `Winter_2024`. A program's names are seldom made so. */
const WORDS_AND_NUMBER = /^(?:[A-Z][a-z]+[-_.@]?){1,3}\d{2,}$|^[a-z]+@\d{2,}$|^[a-z]+[-_.]\d{4}$/;
/** What people seldom put in a password, and code, markup and colours are full of. */
const SYNTAX = /[\\|"'`={}<>]|%[sd]|^[[(~-]|\]\(|^#[\da-f]{3,8}$/i;
const CLASS_NAME =
  /^(?:OAuth|Ed|Base|Uint|Int|X|Sha|SHA|Aes|AES|Argon|Pbkdf|Http|Utf|S|EC)\d{1,5}[A-Z][a-z]+[A-Za-z]*$/;
const CLASS_WORD =
  /[a-zA-Z\d](?:Array|Key|Token|Secret|Password|Str|String|Hash|Hasher|Encoder|Type|Buffer|Bytes|Field|Credentials?|Provider|Error|Exception|Client|Service|Config|Request|Response)(?:V\d)?$/;

export function shapeOf(value: string): Shape {
  if (value.length < 3 || value.includes(MARK.trim()) || HIDES.test(value)) return SHAPE.reference;
  if (/\s/.test(value)) return standsIn(value) || isMessage(value) ? SHAPE.reference : SHAPE.words;
  if (HEX.test(value) || PREFIXED_ID.test(value)) return SHAPE.id;
  if (looksGenerated(value) && !(value.length < 20 && TERM_OF_ART.test(value))) return SHAPE.generated;
  if (standsIn(value)) return SHAPE.reference;
  if (TERM_OF_ART.test(value) || TICKET.test(value) || SHORT_COMMIT.test(value)) return SHAPE.words;
  if (hasGeneratedPart(value)) return SHAPE.generated;
  if (value.length < 6 || !/[a-zÀ-ԯ]/i.test(value)) return SHAPE.words;
  if (SYNTAX.test(value)) return SHAPE.words;
  if (WORDS_AND_NUMBER.test(value)) return value.includes("@") ? SHAPE.hardened : SHAPE.chosen;
  const hasSymbol = /[!@#$%^&*+?~][a-zA-Z\d]|\d[!@#$%^&*?]$/.test(value);
  if (JOINED.test(value) && !/^[^-_./:]+@[^-_./:]+$/.test(value)) return SHAPE.words;
  if (CLASS_NAME.test(value) || (CLASS_WORD.test(value) && !hasSymbol)) return SHAPE.words;
  const hasDigit = /\d/.test(value);
  if (hasSymbol && hasDigit) return SHAPE.hardened;
  return hasDigit || hasSymbol || /^[A-Z].*[!@#$%]$/.test(value) ? SHAPE.chosen : SHAPE.words;
}

/** As in `acme_live_` and then twenty random characters. */
function hasGeneratedPart(value: string): boolean {
  return /^[\w.:|+/=~-]+$/.test(value) && (value.match(/[A-Za-z\d]{16,}/g) ?? []).some(looksGenerated);
}

function standsIn(value: string): boolean {
  if (STANDS_IN.test(value) || NOT_A_VALUE.has(value.toLowerCase())) return true;
  if (!/^[a-zÀ-\uffff _-]+$/i.test(value)) return false;
  // The name of a variable, or the label of a field in any language.
  if (/^[A-Z]+(?:_[A-Z]+)+$/.test(value) || isForeign(value)) return true;
  const words = wordsOf(value);
  const hasPrefix = words.length > 2 && words[0].length <= 4 && /^(?:test|fake|dummy|example)$/.test(words[1]);
  return words.length > 0 && words.slice(Number(hasPrefix)).every((word) => PLACEHOLDER_WORDS.has(word));
}

/** Whether several words are a sentence for the user rather than a passphrase. */
function isMessage(phrase: string): boolean {
  if (/^\s|\s$|^[A-ZÀ-ÞА-Я][^\s\d]*\s|[.?:]$|[^\0-\u052f]/.test(phrase)) return true;
  return wordsOf(phrase).some((word) => NOT_A_VALUE.has(word) || /^(?:password|token|key|characters)s?$/.test(word));
}
