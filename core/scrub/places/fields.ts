/** Values that stand apart from their name: as the next argument, inside an element, or in another field. */
import type { Finding } from "../finding.ts";
import { judge } from "../judge.ts";
import { isConstant, roleOf } from "../names.ts";
import { lineAfter, readAt } from "../scan.ts";
import { endsLine, literalAt, valueAt } from "../value.ts";
import type { Mention } from "./mention.ts";

const OPENS_CALL = /[(:][ \t]?@?(?=\\?["'])/y;
const NEXT_ARGUMENT =
  /\\?["'][ \t]?,\s{0,40}(?:default ?[=:] ?)?(?=\\?["'])|\]?["'][\])]{1,2}(?: (?:\|\||\?\?|or) |\.\w{2,16}\()(?=["'])/y;

/** `setPassword("…")`, `define("DB_PASSWORD", "…")` */
export function inCall({ text, name, role, end }: Mention): Finding | undefined {
  const call = readAt(OPENS_CALL, text, end);
  const lead = call || readAt(NEXT_ARGUMENT, text, end);
  if (!lead || (call && !roleOf(name.slice(name.lastIndexOf(".") + 1)))) return undefined;
  const value = valueAt(text, end + lead.length);
  if (!value.quoted) return undefined;
  // Otherwise it may be the next of a list of names, or what a secret is looked up by.
  const isSet = call ? /(?:^|\.)(?:set|with)|\.password$/i.test(name) : isConstant(name) && text[value.end + 1] === ")";
  return judge(text, value, role, isSet && !isConstant(value.text) ? "literal" : "linked");
}

const ELEMENT =
  /(?:["'][^<>\n]{0,40})?>(?:<!\[CDATA\[)?(?=[^<>\n]{1,256}(?:\]\]>)?<\/)|<\/\w{1,12}>\s{0,40}<(?:string|value)>/y;
/** A field called "value" in the same record: `name: DB_PASSWORD`, then `value: …`. */
const VALUE_FIELD =
  /(?:["',;]|\r?\n| \{| (?=value))(?:(?!\bname\b|\bkey\b|\n\n)[^<>}]){0,120}?\b(?:[a-z]{0,12}value|default|secret-string|body)\\?["']?(?: {0,20}[:=] {0,20}| (?=["']))|["']? --(?:value|body|secret-string)[ =]/iy;

/** `<password>…</password>`, `<add key="Password" value="…"/>` */
export function inField({ text, role, start, end }: Mention): Finding | undefined {
  const element = text[start - 1] === "/" && text[end] === ">" ? "" : readAt(ELEMENT, text, end);
  if (element) {
    const at = end + element.length;
    const content = /^[^<]*?(?=(?:\]\]>)?<\/)/.exec(lineAfter(text, at))?.[0] ?? "";
    const value = literalAt(content, at);
    return judge(text, value, role, element.startsWith(">") && text[start - 1] === "<" ? "literal" : "linked");
  }
  const field = readAt(VALUE_FIELD, text, end);
  if (!field) return undefined;
  const value = valueAt(text, end + field.length);
  return judge(text, value, role, value.quoted || endsLine(text, value) ? "literal" : "linked");
}
