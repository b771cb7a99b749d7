import type { Redact } from "./secret-formats.ts";
import { wordSet } from "./word-set.ts";

/** The end of a name that holds a secret: `DB_PASSWORD` and `apiKey` do, `password_file` and `max_tokens` do not. */
const NAME = `(?:pass(?:word|wd|phrase)|(?<![a-z])pass|[_.-]pwd?|(?<=;)pwd|secret(?:_key_base)?|token|credentials?|_auth|(?:api|access|secret|private|signing|encryption|master|license|account|auth|app|client)[ _-]?key|парол[ья]|токен|секрет)`;
const QUOTED = String.raw`\\"[^"\\\n]{1,4096}\\"|"(?:[^"\\\n]|\\.){1,4096}"|'[^'\n]{1,4096}'|«[^«»\n]{1,256}»|\x60[^\x60\n]{1,4096}\x60`;
const VALUE = String.raw`(?<value>${QUOTED}|\S+)`;
const SPOKEN_NAME = String.raw`(?<!\p{L})(?:password|passphrase|passcode|pwd|pw|secret|token|(?:api|access|license)[ -]key|парол(?:ь|ем)|токен|ключ|секрет)`;
const LINK = "(?:is|was|to|now|это|теперь|на|[—–:=-])";

/** Values that name, describe or stand in for a secret. */
const REFERENCE =
  /^(?:\[redacted|\$[{(]|\$[A-Z_]+$|\$[a-z_]+$|\{\{|[<{[(]|%\w+%|[*x.•…]+$|(?:process|import|os|env|self|this|config|settings|secrets|var|req|args)\.|[\w.]+[([]|~?\.{0,2}\/[\w.-]+\/|[a-z]+:\/\/|your[_-]|[A-Z]+(?:_[A-Z]+)+$)/;
const NOT_A_VALUE =
  wordSet(`true false null none nil undefined string str number int bool boolean required optional yes no
  password secret token empty`);
const TECHNICAL_TERM =
  /^(?:(?:sha|aes|rsa|hs|rs|es|base|utf|argon|pbkdf|oauth|md|ed|x)-?\d+[a-z]*|1password|auth0|[\d.]+-?[a-zа-я]{1,10}|\d{4}-\d\d-\d\d)(?:-[a-z]+)*$/i;

interface Context {
  readonly kind: string;
  /** Ends with the group `value`. */
  readonly pattern: RegExp;
  readonly accepts: (value: string, match: RegExpExecArray) => boolean;
}

const CONTEXTS: readonly Context[] = [
  {
    kind: "url-password",
    pattern: /:\/\/[^\s:/?#]{0,128}:(?!\d{1,5}[/?#])(?<value>[^\s"<>]{1,256}?)(?=@[\w.[\]:%,-]+(?![\w.[\]:%,@-]))/g,
    accepts: (value) => !value.includes("://"),
  },
  {
    kind: "authorization",
    pattern: /(?:authorization["']?[:=] ?["']?(?:basic |bearer |token )?|\bbearer )(?<value>[\w.~+/=-]{8,})/gi,
    accepts: looksRandom,
  },
  {
    kind: "credential",
    pattern: new RegExp(
      String.raw`${NAME}\\?["']?\]?[ \t]{0,40}(?<sign>=>|:=|=(?!=)|:(?!:))[ \t]{0,40}${VALUE}`,
      "giu",
    ),
    accepts: isAssignedSecret,
  },
  {
    kind: "credential",
    pattern: new RegExp(String.raw`(?<!\S)--[a-z-]{0,30}${NAME} (?!-)${VALUE}`, "giu"),
    accepts: (value, match) => isQuoted(match) || looksRandom(value),
  },
  {
    kind: "credential",
    pattern: new RegExp(String.raw`${NAME}>(?<value>[^<\s]{1,256})(?=</)`, "giu"),
    accepts: () => true,
  },
  {
    kind: "password",
    pattern: new RegExp(
      String.raw`(?:\b(?:mysql|mysqldump|mariadb)\b[^\n]{0,120}? -p|\bsshpass -p ?|\b(?:redis-cli|docker login)\b[^\n]{0,120}? -[ap] |\bcurl\b[^\n]{0,200}? (?:-u|--user) [^\s:]{1,64}:|\b(?:IDENTIFIED BY|PASSWORD) (?='))${VALUE}`,
      "gu",
    ),
    accepts: () => true,
  },
  {
    kind: "credential",
    pattern: new RegExp(
      String.raw`${SPOKEN_NAME}(?: (?:for|of|on|to|от|для|к)(?: \S{0,40}[^\s.:]){1,4}?| has been \p{L}{1,9}| \p{L}{1,20})??(?::| ${LINK}){1,3} (?!${LINK} )${VALUE}`,
      "giu",
    ),
    accepts: (value, match) => looksRandom(value) || (isQuoted(match) && namesPassword(match)),
  },
  {
    kind: "credential",
    pattern: new RegExp(`${SPOKEN_NAME} ${VALUE}`, "giu"),
    accepts: (value, match) => looksRandom(value) && (namesPassword(match) || value.length >= 16),
  },
];

/** Replaces values that the words around them show to be secret. */
export function redactNamedValues(text: string, redact: Redact): string {
  return CONTEXTS.reduce((rest, context) => redactIn(rest, context, redact), text);
}

function redactIn(text: string, { kind, pattern, accepts }: Context, redact: Redact): string {
  let result = "";
  let copied = 0;
  for (const match of text.matchAll(pattern)) {
    const raw = match.groups?.value ?? "";
    const [offset, value] = kind === "url-password" ? [0, raw] : unwrap(raw);
    if (value === "" || REFERENCE.test(value) || !accepts(value, match)) continue;
    const start = match.index + match[0].length - raw.length + offset;
    result += text.slice(copied, start) + redact(kind);
    copied = start + value.length;
  }
  return result + text.slice(copied);
}

/** A value without its quotes or the punctuation after it, and where it starts. */
function unwrap(raw: string): [offset: number, value: string] {
  const quote = /^(?:\\"|["'`«])/.exec(raw)?.[0].length ?? 0;
  if (quote > 0 && /["'`»]$/.test(raw)) return [quote, raw.slice(quote, -quote)];
  const [own = ""] = raw.slice(quote).split(/[&;,](?=[\w ]{1,40}=)/, 1);
  let end = own.length;
  while (end > 0 && ".,;:)}\"'`".includes(own.charAt(end - 1))) end--;
  return [quote, own.slice(0, end)];
}

function isQuoted(match: RegExpExecArray): boolean {
  return /^\\?["'«]/.test(match.groups?.value ?? "");
}

function namesPassword(match: RegExpExecArray): boolean {
  return /^[<_.-]*(?:pass|pw|парол)/i.test(match[0]);
}

/** `NAME=word` is a setting, but `name: word` may be prose, unless it ends its line as in YAML. */
function isAssignedSecret(value: string, match: RegExpExecArray): boolean {
  if (NOT_A_VALUE.has(value.toLowerCase()) || value.length < 3) return false;
  if (looksRandom(value)) return true;
  if (isQuoted(match) || /^[^\s=:]+=\S/.test(match[0])) return namesPassword(match) || !/^\d+$/.test(value);
  const next = match.input.charAt(match.index + match[0].length);
  return (
    namesPassword(match) && /^[\r\n]?$/.test(next) && /[\p{L}\p{N}]$/u.test(match[0]) && !/\p{Ll}\p{Lu}/u.test(value)
  );
}

/** Whether a value is no word, number, path or term of art. */
function looksRandom(value: string): boolean {
  if (value.length < 6 || /\s/.test(value) || TECHNICAL_TERM.test(value)) return false;
  const capitals = value.match(/\p{Ll}\p{Lu}/gu)?.length ?? 0;
  return /\d/.test(value) || /[\p{L}][!@#$%^&*+=]+\p{L}/u.test(value) || capitals >= 4 || /^\p{L}{24,}$/u.test(value);
}
