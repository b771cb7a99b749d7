/** Values that code and configuration tie to a name. The patterns describe punctuation, not any one language. */
import type { Finding } from "../finding.ts";
import { judge, type Place } from "../judge.ts";
import { isConstant, roleOf } from "../names.ts";
import { lineAfter, lineBefore, readAt } from "../scan.ts";
import { SHAPE, shapeOf } from "../shape.ts";
import { endsLine, type Value, valueAt } from "../value.ts";
import type { Mention } from "./mention.ts";

const END_OF_NAME = /(?:\\?["'`]|\*\*)?(?:\]|\)|\}|\[\d{0,4}\])?/.source;
/** `: &str`, ` As String`, ` string`, between a name and its `=`. */
const TYPE = /(?:(?:[ \t]?:[ \t]?| As | )[&*A-Za-z][\w&'<>[\]?.| ]{0,40}?(?= :?= ?[a-z@]?["'`]))?/.source;
const OPERATOR = /[ \t]{0,40}(?:=>|[:?|+]=|\|\|=|<-|[=!]==?(?= ?["'])|=|:(?!:)|：)(?:\*\*(?= ))?[ \t]{0,40}/.source;
const ASSIGNS = new RegExp(END_OF_NAME + TYPE + OPERATOR, "y");

/** A YAML block or a fenced one, whose value is on the next line. */
const BLOCK = /(?:[|>][+-]?|\\)?(?:\r?\n[ \t]{0,40}){1,2}(?:```\w{0,12}\r?\n[ \t]{0,40})?/y;
/** What a literal may be wrapped in: `b"…"`, `Some("…")`, `[]byte("…")`. */
const WRAPPER =
  /(?:[bruLN@]|(?:new )?(?:Some|Secret\w{0,12}|String(?:::from)?|\[\]byte|Buffer\.from|bytes|str)\()(?=(["'])[^"'\n]{1,512}\1(?:[\s,;).]|$))/y;
/** The literal that stands in when a variable is not set: `env.KEY || "…"`, `${KEY:-…}`. */
const FALLBACK = /\$\{\w{1,60}:[-=]|[^\s"'][^\n]{0,80}? (?:\|\||\?\?|\?:|or) (?=["'])/y;

/** In `NAME=a.b` and `NAME=Word(1)` there is code only if it reads a program's settings. */
const NO_CODE_IN_ENV =
  /^(?!(?:process|import|os|env|self|this|config|cfg|conf|settings|secrets|var|req|args)\.)(?:[a-z\d.]+|[A-Z]?[a-z]+\(\d+\))$/;
const TYPE_NAME = /^[A-Z]\w*(?:Str|String|Array|Field|Type|Buffer|Bytes|Hash)$|[?>\]]$/;

/** `DB_PASSWORD=…`, `"token": "…"`, `let key: &str = "…"` */
export function inSetting(mention: Mention): Finding | undefined {
  const { text, name, role, end } = mention;
  let operator = readAt(ASSIGNS, text, end);
  if (!operator) return undefined;
  // In `PASSWORD=>a1b2…` the value starts with `>`, where Ruby or Perl would have a quote after the arrow.
  const isEnvLine = isConstant(name) && lineBefore(text, mention.start) === "";
  if (/^=[>=]$/.test(operator) && (isEnvLine || /[^\s"'$]/.test(text.charAt(end + 2)))) operator = "=";
  let at = end + operator.length;
  const block = readAt(BLOCK, text, at);
  at += block.length;
  at += readAt(WRAPPER, text, at).length;
  if (/cookie$/i.test(name)) at += readAt(/[\w.-]{1,40}=(?=\w)/y, text, at).length;
  // `${NAME:-…}`
  if (operator === ":" && text[at] === "-" && text.endsWith("${", mention.start)) at++;
  let value = valueAt(text, at);
  if (operator === "=" && isConstant(name) && NO_CODE_IN_ENV.test(value.text)) value = { ...value, quoted: true };
  if (block) {
    if (text[value.end] === ":" || !endsLine(text, value)) return undefined;
    return judge(text, value, role, /^[|>]/.test(block) ? "literal" : "linked");
  }
  const place = placeOf(mention, operator, value);
  // `STRIPE_KEY` is a credential more often than `cacheKey` is.
  const isKeySetting = role === "hint" && /[_.-](?:key|auth|salt)$|^auth$/i.test(name) && !/idempot/i.test(name);
  const finding = place && judge(text, value, isKeySetting && value.text.length >= 20 ? "token" : role, place);
  if (finding) return finding;
  const fallback = readAt(FALLBACK, text, at);
  return fallback ? judge(text, valueAt(text, at + fallback.length), role, "literal") : undefined;
}

function placeOf({ text, name, role, start }: Mention, operator: string, value: Value): Place | undefined {
  const before = lineBefore(text, start);
  const shape = shapeOf(value.text);
  // A test runner's verdict.
  if (name === "PASS" && operator.startsWith(":") && shape < SHAPE.generated) return undefined;
  if (shape >= SHAPE.hardened) return "literal";
  // A value that itself names a secret is a variable, a type or a key to look one up by: `token=token_v2`.
  const namesSecret = !/^[a-z]+$/.test(value.text) && roleOf(value.text) !== undefined;
  if (value.quoted) {
    const isCodeSpan = text[value.end] === "`" && !endsLine(text, value);
    const isLookupKey =
      namesSecret && role === "password" && /^[a-z]+[._][a-z._]+$/i.test(value.text) && operator !== "=";
    return isCodeSpan || isLookupKey ? "linked" : "literal";
  }
  const isArgument = /[({][^)}]*$/.test(before) || /^[,;]\s*$|^\)/.test(lineAfter(text, value.end));
  if (operator === "=" && isConstant(name)) return "literal";
  if (operator === "=" && !isArgument) return namesSecret ? "linked" : "literal";
  const isAssignment = operator.includes("=");
  if (namesSecret && (isArgument || (isAssignment && /^[a-z_]+\d$/i.test(value.text)))) return undefined;
  // On a line of YAML or INI even a word is a password. In code it would be a type or a variable.
  const isOwnLine = /^[\s>*+#-]*["']?$/.test(before) && endsLine(text, value);
  const isStatement =
    isAssignment && (before !== "" || /^(?:self|this)\./.test(name) || /^[a-z]+[A-Z_]/.test(value.text));
  const isCode = namesSecret || isStatement || TYPE_NAME.test(value.text);
  return isOwnLine && !isCode && (role === "password" || isConstant(name)) ? "literal" : "linked";
}
