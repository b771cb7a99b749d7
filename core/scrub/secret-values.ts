import type { Redact } from "./secret-formats.ts";
import { isReference, looksRandom } from "./secret-shape.ts";

/** The end of a name that holds a secret: `DB_PASSWORD` and `apiKey` do, `password_file` and `max_tokens` do not. */
const NAME = `(?:${[
  "pass(?:word|wd|phrase)|[_.-](?:pass|pwd?)|(?<![a-z])pass(?==)|(?<=;)pwd",
  "secret(?:_key_base)?|token|credentials?|_auth|парол[ья]|токен|секрет",
  "(?:api|access|secret|private|signing|encryption|master|license|account|auth|app|client)[ _-]?key",
].join("|")})`;
const ASSIGNS = String.raw`(?:\\?["']\]?|\*\*|\x60)?[ \t]{0,40}(?:=>|:=|=(?!=)|:(?!:))(?:\*\*(?= ))?[ \t]{0,40}`;

const SPOKEN_NAME = String.raw`(?<!\p{L})(?:password|passphrase|passcode|pwd|pw|pass|secret|token|(?:api|access|license)[ -]key|парол(?:ь|ем)|токен|ключ|секрет)`;
const OF_WHAT = String.raw` (?:for|of|on|to|от|для|к)(?: \S{0,40}[^\s.:]){1,4}?| (?:has been |was )?(?:changed|set|reset|rotated)| \p{Script=Cyrillic}{1,20}`;
const IS = "(?::| (?:is|was|to|now|это|теперь|на|[—–:=-])){1,3} ";

const COMMAND_FLAGS = [
  String.raw`\b(?:mysql|mysqldump|mariadb)\b[^\n]{0,120}? -p`,
  String.raw`\bsshpass -p ?`,
  String.raw`\bredis-cli\b[^\n]{0,120}? -a `,
  String.raw`\bdocker login\b[^\n]{0,120}? -p `,
  String.raw`\bcurl\b[^\n]{0,200}? (?:-u|--user) ["']?[^\s:]{1,64}:`,
  String.raw`\b(?:IDENTIFIED BY|PASSWORD) (?=')`,
];

const QUOTED =
  /\\"[^"\\\n]{1,512}\\"|"(?:[^"\\\n]|\\.){1,4096}"|'[^'\n]{1,4096}'|«[^«»\n]{1,256}»|“[^“”\n]{1,256}”|`[^`\n]{1,4096}`/y;
/** Stops before the next pair of a query or a connection string. */
const BARE = /(?:(?![&;,][\w ]{1,40}=|\\n)\S){1,200}/y;
const REST_OF_LONG_VALUE = /[\w+/=.-]*/y;

/** A value, and the words that led to it. */
interface Sighting {
  readonly lead: string;
  readonly value: string;
  readonly start: number;
  readonly quoted: boolean;
  readonly endsLine: boolean;
}

interface Context {
  readonly kind: string;
  /** Ends where the value starts. Its group `value`, in a lookahead, may say where that ends. */
  readonly lead: RegExp;
  readonly accepts: (sighting: Sighting) => boolean;
}

const CONTEXTS: readonly Context[] = [
  {
    kind: "url-password",
    lead: /:\/\/[^\s:/?#]{0,128}:(?!\d{1,5}[/?#]|\/\/)(?=(?<value>[^\s"<>@]{1,256}(?:@[^\s"<>@?,]{0,64}){0,3})(?<!\/)@)/g,
    accepts: () => true,
  },
  {
    kind: "authorization",
    lead: /authorization["']?[:=] ?["']?(?:basic |bearer |token )|\bbearer /gi,
    accepts: ({ value }) => value.length >= 8 && looksRandom(value),
  },
  { kind: "credential", lead: new RegExp(NAME + ASSIGNS, "giu"), accepts: isAssignedSecret },
  {
    kind: "credential",
    lead: new RegExp(`(?:_key|authorization)${ASSIGNS}`, "giu"),
    accepts: ({ value }) => /^[\w+/=-]{20,}$/.test(value) && /[a-z]\d+[a-z]/i.test(value),
  },
  {
    kind: "credential",
    lead: new RegExp(String.raw`(?<!\S)--[a-z-]{0,30}${NAME} (?!-)`, "giu"),
    accepts: ({ value, quoted }) => quoted || looksRandom(value),
  },
  {
    kind: "credential",
    lead: new RegExp(String.raw`${NAME}>(?=(?<value>[^<\s]{1,256})</)`, "giu"),
    accepts: () => true,
  },
  { kind: "password", lead: new RegExp(COMMAND_FLAGS.join("|"), "g"), accepts: () => true },
  {
    kind: "credential",
    lead: new RegExp(`${SPOKEN_NAME}(?:${OF_WHAT})??${IS}`, "giu"),
    accepts: ({ lead, value, quoted }) =>
      (looksRandom(value) && !/^pass\b.*\d\/\d/i.test(lead + value)) || (quoted && namesPassword(lead)),
  },
  {
    kind: "credential",
    lead: new RegExp(`${SPOKEN_NAME} `, "giu"),
    accepts: ({ lead, value }) =>
      looksRandom(value) && (namesPassword(lead) || /^[\w+/=-]{20,}$/.test(value)) && lead !== "pass ",
  },
];

/** Every lead holds one of these, so that most texts need just this one scan. */
const ANY_CUE =
  /pass|pw|secret|token|key|credential|auth|bearer|:\/\/|mysql|mariadb|redis-cli|login|curl|identified|парол|токен|ключ|секрет/iu;

/** Replaces values that the words before them show to be secret. */
export function redactNamedValues(text: string, redact: Redact): string {
  return ANY_CUE.test(text) ? CONTEXTS.reduce((rest, context) => redactIn(rest, context, redact), text) : text;
}

function redactIn(text: string, { kind, lead, accepts }: Context, redact: Redact): string {
  let result = "";
  let copied = 0;
  for (const match of text.matchAll(lead)) {
    if (match.index < copied) continue;
    const sighting = sightingAfter(match);
    if (sighting.value === "" || isReference(sighting.value) || !accepts(sighting)) continue;
    result += text.slice(copied, sighting.start) + redact(kind);
    copied = sighting.start + sighting.value.length;
    if (sighting.value.length >= 200) copied += readAt(REST_OF_LONG_VALUE, text, copied).length;
  }
  return result + text.slice(copied);
}

function readAt(pattern: RegExp, text: string, position: number): string {
  pattern.lastIndex = position;
  return pattern.exec(text)?.[0] ?? "";
}

/** The value after a lead, without its quotes or the punctuation that follows it. */
function sightingAfter({ 0: lead, index, input, groups }: RegExpExecArray): Sighting {
  const at = index + lead.length;
  if (groups?.value) return { lead, value: groups.value, start: at, quoted: false, endsLine: false };
  const quoted = readAt(QUOTED, input, at);
  if (quoted) {
    const mark = quoted.startsWith("\\") ? 2 : 1;
    return { lead, value: quoted.slice(mark, -mark), start: at + mark, quoted: true, endsLine: false };
  }
  const value = readAt(BARE, input, at).replace(/[.,;:)}"'`]{1,8}$/, "");
  return { lead, value, start: at, quoted: false, endsLine: /^[\r\n]?$/.test(input.charAt(at + value.length)) };
}

function namesPassword(lead: string): boolean {
  return /^[_.-]?(?:pass|pw|парол)/i.test(lead);
}

/** `NAME=word` is a setting, but `name: word` may be prose, unless it is a password that ends its line, as in YAML. */
function isAssignedSecret({ lead, value, quoted, endsLine }: Sighting): boolean {
  if (value.length < 3) return false;
  if (looksRandom(value)) return true;
  if (quoted || /\S=$/.test(lead)) return namesPassword(lead) || !/^\d+$/.test(value);
  return endsLine && namesPassword(lead);
}
