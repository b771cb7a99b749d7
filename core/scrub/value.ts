/** Where a value starts and ends. A password may hold any character, so what stands around it has to tell. */
import { looksGenerated, oddness } from "./randomness.ts";
import { lineAfter, lineBefore, readAt } from "./scan.ts";

export interface Value {
  readonly text: string;
  readonly start: number;
  readonly end: number;
  readonly quoted: boolean;
}

const QUOTED =
  /(?:\\"[^"\\\n]{0,512}\\"|"""[^"\n]{1,512}"""|"(?:[^"\\\n]|\\.){0,4096}"|'[^'\n]{0,4096}'|`[^`\n]{0,4096}`|\*\*[^*\s]{1,256}\*\*|«[^«»\n]{1,256}»|[“„][^“”„\n]{1,256}[”“]|‘[^‘’\n]{1,256}’|「[^「」\n]{1,256}」)(?![\w$%^#@~=])/y;
/** Scripts that are written without spaces end a value, as white space does. */
const BARE = /[^\0- \x7f-\xa0\u0900-\u0eff\u2013-\u201f\u3000-\uffef]{1,256}/y;
const REST_OF_LONG_VALUE = /[\w+/=.-]*/y;
/** The next pair of a query, a connection string or an object. */
const NEXT_PAIR = /[&;,]([A-Za-z][\w.-]{0,40})(?:[=:]|$)/g;
/** An escaped line break or colour, a tag, or the next command. */
const BREAK = /\\[rn](?:$|\\[rn]|[A-Z_]{3,}=)|<\/[a-zA-Z:]{2,}>|<br\/?>|&&$/;
const PAIRS = ["()", "[]", "{}"];

/** The value at a position, without its quotes or the punctuation that follows it. */
export function valueAt(text: string, start: number): Value {
  const run = readAt(BARE, text, start);
  if (/^\w+$/.test(run)) return unquoted(run, start);
  const before = lineBefore(text, start);
  const quoted = readAt(QUOTED, text, start);
  if (quoted.length < run.length - 1 && isAllNoise(run, before)) {
    const endsSetting = before.endsWith("=") && lineAfter(text, start + run.length) === "";
    return unquoted(endsSetting ? run : run.replace(/[.,;:]$/, ""), start);
  }
  if (quoted) {
    const mark = /^(?:\\"|"""|\*\*|.)/.exec(quoted)?.[0].length ?? 1;
    // Quotes may stand inside bold type or backticks.
    const inner = /^(["'`]).+\1$/.test(quoted.slice(mark, -mark)) ? mark + 1 : mark;
    return literalAt(quoted.slice(inner, -inner), start + inner);
  }
  return unquoted(trimmed(run, before), start);
}

/** A value whose edges its place has shown, so that it is as surely no code as one in quotes is. */
export function literalAt(text: string, start: number): Value {
  return { text, start, end: start + text.length, quoted: true };
}

function unquoted(text: string, start: number): Value {
  return { text, start, end: start + text.length, quoted: false };
}

/** Whether only a comment follows a value on its line. */
export function endsLine(text: string, { end, quoted }: Value): boolean {
  return /^(?:\s*$|\s+#)/.test(lineAfter(text, end + Number(quoted)));
}

/** Where a value really ends, if it was too long to be read whole. */
export function endOf({ text: value, end, quoted }: Value, text: string): number {
  return !quoted && value.length > 250 ? end + readAt(REST_OF_LONG_VALUE, text, end).length : end;
}

/** Whether the quotes and punctuation in a run are just more random characters, with no syntax open around them. */
function isAllNoise(run: string, before: string): boolean {
  const isInSyntax = /["'`([{?&;]/.test(before) || BREAK.test(run.slice(0, -1));
  const isTokenAndPunctuation = /^\W{0,2}[\w+/=.-]{10,}\W{0,3}$|^\W?[\w+/=.-]{12}/.test(run);
  if (isInSyntax || isTokenAndPunctuation || !looksGenerated(run)) return false;
  return !run.matchAll(NEXT_PAIR).some(([pair, name]) => pair.endsWith("=") && name.length > 3 && isName(name));
}

/** Ends a run at the next pair, or at a quote or bracket that was opened before it. */
function trimmed(run: string, before: string): string {
  const isInList = /[?&;,{(][\w .-]{1,40}[=:]$/.test(before);
  const next = run
    .matchAll(NEXT_PAIR)
    .find(({ 0: pair, 1: name }) =>
      isInList ? /[=:]$/.test(pair) || isName(name) : /[=:]$/.test(pair) && isName(name),
    );
  let value = upTo(run, next?.index ?? run.search(BREAK));
  for (const quote of `"'\``) {
    if (before.includes(quote)) value = upTo(value, value.indexOf(quote)).replace(/\\$/, "");
  }
  const open = PAIRS.filter(([opener, closer]) => before.lastIndexOf(opener) > before.lastIndexOf(closer));
  for (const [opener, closer] of open) {
    if (!upTo(value, value.indexOf(closer)).includes(opener)) value = upTo(value, value.indexOf(closer));
  }
  if (!value.endsWith("...")) value = value.replace(/[.,;:]{1,2}$/, "");
  // The bracket may have been opened on an earlier line.
  return value.replace(/^([\w.-]+)[)\]}]{1,3}$/, "$1");
}

function isName(text: string): boolean {
  return /^(?:[A-Z]?[a-z]{3}|[A-Z]{4}|[A-Za-z]+_[A-Za-z]{2})/.test(text) && oddness(text) <= 0.34;
}

function upTo(text: string, end: number): string {
  return end < 0 ? text : text.slice(0, end);
}
