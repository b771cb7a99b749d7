/** Values that only words tie to a name: "the password for staging is …", `requirepass …`, `--token …`. */
import { type Finding, MARK } from "../finding.ts";
import { judge, type Place } from "../judge.ts";
import { isConstant, isForeign } from "../names.ts";
import { lineAfter, lineBefore, readAt, wordsOf } from "../scan.ts";
import { SHAPE, shapeOf } from "../shape.ts";
import { type Value, valueAt } from "../value.ts";
import { ABOUT_WORDS, FOREIGN_LINKS, FOREIGN_PREPOSITIONS, ID_WORDS, LINKS, THING_WORDS } from "../vocabulary.ts";
import type { Mention } from "./mention.ts";

const MOST_WORDS = 8;
/** White space, and the words of scripts that no value is written in. */
const GAP = /[ \t\u0900-\u0eff\u2013\u2014\u3000-\u300b\u300e-\uffef]{0,40}/y;
const END_OF_NAME = /(?:['’]s\b|`|\*\*|["'](?!,))?[,):]?/y;
const LINKING_MARK = /(?:[:：=—–→]|->|^ ?[|-])\s*$/;
/** "Set the password to …" gives a password, and "send the password to …" does not. */
const CHANGES = /\b(?:(?:re)?set|chang|updat|rotat|switch|default)/i;
const VALUE_FIRST = /(\S{6,80}) (?:is|as|als|como|comme) (?:(?:the|my|our|your|a|new|das|la|el) ){0,2}(?:[a-z]+ )?$/i;

export function inSentence(mention: Mention): Finding | undefined {
  // What follows "session" or "auth" in a sentence is mostly an id.
  if (mention.role === "hint" && !/key$/i.test(mention.name)) return undefined;
  return afterName(mention) ?? beforeName(mention);
}

function afterName(mention: Mention): Finding | undefined {
  const { text, name, role, end } = mention;
  let at = end + readAt(END_OF_NAME, text, end).length;
  let link = text.slice(end, at);
  let isSameClause = !link.includes(",");
  for (let count = 0; count < MOST_WORDS; count++) {
    const gap = readAt(GAP, text, at);
    // Only in a script without spaces does a value follow a word at once.
    if (gap === "" && text[at - 1] < "\u0590") return undefined;
    at += gap.length;
    if (text.startsWith(MARK, at) || gap.includes("。")) return undefined;
    if (text[at] === "(" && /^\((?:[\w`][^()]* |\S*\)[.,:]?(?:\s|$))/.test(lineAfter(text, at))) at++;
    const value = valueAt(text, at);
    if (value.text.includes(MARK) || (!value.quoted && /^[a-z]{2,}=[\w./-]+$/.test(value.text))) return undefined;
    const place = isSameClause ? placeOf(mention, value, link + gap, count) : "near";
    const finding = isLongEnough(mention, value, place) ? judge(text, value, role, place) : undefined;
    if (finding) return finding;
    const next = value.end + readAt(/[^\s\u0900-\u0eff\u3000-\uffef]{0,4}/y, text, value.end).length;
    link = text.slice(at, next);
    if (next === at || endsSubject(name, link, count)) return undefined;
    // "The password, by the way, is …" takes its subject up again.
    if (link.endsWith(",")) isSameClause = false;
    else if (LINKS.has(link) && text[at - 2] === ",") isSameClause = true;
    at = next;
  }
  return undefined;
}

/** Whether nothing after this word belongs to the name any more. */
function endsSubject(name: string, written: string, wordsBetween: number): boolean {
  // A flag has one argument. A sentence ends, or turns out to be code.
  if (name.startsWith("-") || /[.;?]$|[\w!=][(=]|[{}]|&&|\|\|/.test(written)) return true;
  const word = wordsOf(written).at(-1) ?? "";
  // "Tests pass" and "pass it on" are more common than the short name of a password.
  if (/^pass$/i.test(name)) return !LINKS.has(word);
  // "The password hash is …" speaks of something else, and "the password for the public wifi is …" does not.
  if (ID_WORDS.has(word)) return !word.startsWith("pub");
  return wordsBetween === 0 && (ABOUT_WORDS.has(word) || THING_WORDS.has(word));
}

function placeOf({ text, name, role, start }: Mention, value: Value, link: string, wordsBetween: number): Place {
  const word = link.trim().toLowerCase();
  const isLinked =
    LINKS.has(word) ||
    LINKING_MARK.test(link) ||
    (isForeign(name)
      ? FOREIGN_LINKS.has(word)
      : /^(?:to|as)$/.test(word) && CHANGES.test(lineBefore(text, value.start)));
  const isQuoted = value.quoted && /["'«»”“」]/.test(text[value.end]);
  if (wordsBetween === 0) {
    if (/^--?[a-z][a-zA-Z_.-]*$/.test(name))
      return /^[-<|>[]/.test(value.text) && value.text.length < 30 ? "near" : "literal";
    // `PASSWORD '…'` in SQL, `#define WIFI_PASS "…"`, `ENV DB_PASSWORD …`
    const isDeclared =
      /\b(?:ENV|setx?|-g?x) $/.test(lineBefore(text, start)) && isConstant(name) && !value.text.startsWith("-");
    const isGiven = isQuoted && role === "password" && /^[ -~]+$/.test(value.text);
    if (/^[\s\u3000-\uffef]*$/.test(link) && (isDeclared || isGiven)) return "literal";
    return "linked";
  }
  if (isLinked) return isQuoted && role === "password" && wordsBetween < 6 && word !== "as" ? "literal" : "linked";
  // Where we cannot follow the grammar, the value is what ends the clause.
  const endsClause = /^["'`»]?(?:[.,!;]|\s*$)/.test(lineAfter(text, value.end));
  return endsClause && isForeign(name) && !FOREIGN_PREPOSITIONS.has(word) ? "linked" : "near";
}

/** Tokens and keys are long, while much that is said beside those words has a digit in it. */
function isLongEnough({ name, role }: Mention, { text }: Value, place: Place): boolean {
  if (role === "password" || role === "pin" || place === "literal" || /^(?:secret|cred)/i.test(name)) return true;
  if (/^pass$/i.test(name)) return /^\w[^=(]+$/.test(text) && name !== "PASS";
  return text.length >= (isForeign(name) || /^bearer$/i.test(name) ? 8 : 12);
}

/** "use … as the password" */
function beforeName({ text, role, start }: Mention): Finding | undefined {
  if (role !== "password" && role !== "secret") return undefined;
  const near = lineBefore(text, start).slice(-110);
  if (!/ (?:is|as|als|como|comme) /.test(near.slice(-40))) return undefined;
  const match = VALUE_FIRST.exec(near);
  if (!match) return undefined;
  const value = valueAt(text, start - near.length + match.index);
  return shapeOf(value.text) === SHAPE.id && role === "password" ? undefined : judge(text, value, role, "linked");
}
