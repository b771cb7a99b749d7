/**
 * Generated values that nothing we know names, as in a language or a program that no list has. Such a value is a
 * secret or an id, and a leak costs more than a lost id. So it goes, unless something shows it to be an id.
 */
import { type Finding, MARK } from "../finding.ts";
import { roleOf } from "../names.ts";
import { looksGenerated, oddness } from "../randomness.ts";
import { lineAfter, lineBefore, wordsOf } from "../scan.ts";
import { FOREIGN_ID, ID_WORDS, THING_WORDS } from "../vocabulary.ts";

/** Letters and digits that stand alone, and not as part of a path, a file's name, a prefixed id or longer base64. */
const CANDIDATE = /(?<![\w/\\.+$#@~%-])[A-Za-z\d]{11,43}(?![\w/+=(-]|\.\w)/g;
/** The commonest way to satisfy a password policy: `Lagos@2024`, `Welcome123!` */
const POLICY_PASSWORD =
  /(?<![^\s"'`(:=\u3000-\uffef])[A-Z][a-z]{2,20}(?:[@!$](?:(?:19|20)\d\d|1234?5?)!?|(?:(?:19|20)\d\d|1234?5?)[!@#$*])(?![\w-]|\.\w)/g;
const NEAR_WORDS = 5;
/** In English we know the names for secrets, so a sentence without one speaks of something else. */
const ENGLISH = /\b(?:the|with|was|has|have|and|from|failed|returned|gives|returns|into|when)\b/i;
const HANDS_OVER =
  /(?::|\b(?:use|try|using|this|it's|enter|type|paste))[ `"']*$|\b(?:log|sign)(?:ged|ed)? ?(?:in|on)|\b(?:unlock|access|admin|root)\b/i;

function isGenerated(value: string): boolean {
  const capitals = value.replace(/[^A-Z]/g, "").length;
  const small = value.replace(/[^a-z]/g, "").length;
  // Hashes and most ids are of one case.
  if (capitals < 2 || small < 2) return false;
  return looksGenerated(value) && !/abcd|wxyz|0123/i.test(value) && !isEncodedText(value);
}

function isEncodedText(value: string): boolean {
  return value.length % 4 !== 1 && /^[ -~\n]+$/.test(atob(value));
}

/** Whether the nearest telling word before a value calls it an id or a secret. */
function labelOf(lead: string): "id" | "secret" | undefined {
  const words = wordsOf(
    lead.replace(/b(?:ase)?64/gi, " encoded ").replace(/[A-Za-z\d]{16,}/g, (run) => (isGenerated(run) ? "" : run)),
  )
    .filter((word) => word !== "is" && word !== "was")
    .slice(-NEAR_WORDS)
    .reverse();
  // After a comma or a bare colon comes the next field, as in `user:password`.
  const isNextField = /, ?["']$|\w[:,%]$/.test(lead);
  for (const [distance, word] of words.entries()) {
    if (ID_WORDS.has(word)) return "id";
    // A name that the word before it gives another meaning, as in "page token".
    if (word !== "session" && roleOf(word)) return roleOf(`${words[distance + 1] ?? ""} ${word}`) ? "secret" : "id";
    if (distance === 0 && !isNextField && (THING_WORDS.has(word) || THING_WORDS.has(word.slice(0, -1)))) return "id";
  }
  return FOREIGN_ID.test(lead.slice(-40)) ? "id" : undefined;
}

function isUnnamedSecret(text: string, start: number, end: number): boolean {
  const before = lineBefore(text, start);
  if (/:\/\/\S*$/.test(before)) return false;
  // A value that starts its line is spoken of on the lines above.
  const lead = /[a-zÀ-\uffff]/i.test(before) ? before : text.slice(Math.max(0, start - 100), start);
  const label = labelOf(lead.slice(-100));
  if (label) return label === "secret" && (end - start >= 16 || oddness(text.slice(start, end)) >= 0.7);
  // With no word to go by, the shape has to be beyond doubt.
  const value = text.slice(start, end);
  if (/^\w+$/.test(value) && oddness(value) < (value.length < 16 ? 0.8 : 0.47)) return false;
  const after = lineAfter(text, end);
  const following = wordsOf(after.split(MARK)[0]).slice(0, NEAR_WORDS);
  if (/^\W{0,2} (?:is|as|\()/.test(after) && following.some((word) => ID_WORDS.has(word))) return false;
  const sentence = `${before} ${after}`;
  return !ENGLISH.test(sentence) || HANDS_OVER.test(before) || HANDS_OVER.test(`${after}.`) || following.some(roleOf);
}

export function findUnnamedValues(text: string): Finding[] {
  const generated = [...text.matchAll(CANDIDATE)].filter(([value]) => isGenerated(value));
  return [...generated, ...text.matchAll(POLICY_PASSWORD)]
    .map(({ 0: value, index }) => ({ start: index, end: index + value.length, kind: "credential" }))
    .filter(({ start, end }) => isUnnamedSecret(text, start, end));
}
