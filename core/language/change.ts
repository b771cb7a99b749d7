/**
 * The changes that the wording alone proves, in English and Russian. A wrong replacement hides a true fact and a wrong
 * reinforcement drops the newer text, so these rules want the two texts to be the same but for the change. All else
 * is left to the judge in core/changes/, which only marks.
 */
import { termsOf } from "../search/terms.ts";
import { languageOf } from "./detect.ts";
import { wholeWords } from "./whole-words.ts";
import { wordSet } from "./word-set.ts";

/** `displace` replaces too, but rests on the newer text meaning this older one, so it spares what is pinned. */
export type SureChange = "reinforce" | "replace" | "displace";

/** A longer text says too much for one changed value to void it. */
const LONGEST = 320;

const TOKEN =
  /[-+]?\d+(?:[.,:]\d+)*|[\p{L}\p{N}_](?:[\p{L}\p{M}\p{N}_+#]|[-./@'](?=[\p{L}\p{N}]))*|[^\s\p{L}\p{N}.,!"`«»]/gu;
const FILLERS = wordSet("the a an do does please really still");
const NUMBERS = [...wordSet("two three four five six seven eight nine ten")];
const LINKS = wordSet("is are am : = — – это");
const PHRASE = wordSet("on in at for по в на для");
const NOW = wordSet("now currently anymore longer теперь сейчас");
const NEGATIONS = wordSet("not no never не");
const EMPHASIS = wordSet("always всегда никогда больше");
const SPELLINGS: readonly (readonly [RegExp, string])[] = [
  [/\bcan(?:not|'t)\b/g, "can not"],
  [/\bwon't\b/g, "will not"],
  [/n't\b/g, " not"],
  [/\b(i)'m\b|\b(we|they)'re\b/g, "$1$2 is"],
  [/\bany more\b/g, "anymore"],
  [/^update: /g, ""],
  [/(?<=\d) ?(?:s|secs?|seconds?)\b/g, " s"],
  [/(?<=\d) ?(?:mins?|minutes?)\b/g, " min"],
  [/(?<=\d) ?(?:h|hrs?|hours?)\b/g, " h"],
];

export function sureChange(older: string, newer: string): SureChange | undefined {
  if (wording(older) === wording(newer)) return "reinforce";
  const language = languageOf(older);
  if (Math.max(older.length, newer.length) > LONGEST || language === "other" || language !== languageOf(newer)) {
    return undefined;
  }
  const [was, is] = [tokensOf(older), tokensOf(newer)];
  if (was.length > 0 && repeats(was, is)) return "reinforce";
  const [before, after] = [was, is].map((tokens) => tokens.filter((token) => !NOW.has(token)));
  if (isNegated(before, after) || hasNewValue(older, before, after, after.length < is.length)) return "replace";
  return namesOldValue(older, newer) || hasMovedHouse(older, newer) ? "displace" : undefined;
}

/** A text apart from its case, spacing and closing stop. */
function wording(text: string): string {
  return text
    .normalize("NFC")
    .toLowerCase()
    .replace(/\s+/g, " ")
    .trim()
    .replace(/ ?[.!。！]$/, "");
}

/** Every linking word or sign becomes "=". An "a" after a word may be a name, as in "plan A". */
function tokensOf(text: string): string[] {
  const plain = wording(text.replace(/(?<=\p{Ll} )A\b/gu, "A_"))
    .replaceAll("’", "'")
    .replaceAll("ё", "е");
  const tokens = SPELLINGS.reduce((spelt, [form, usual]) => spelt.replace(form, usual), plain).match(TOKEN) ?? [];
  return tokens
    .filter((token) => !FILLERS.has(token))
    .map((token) => (LINKS.has(token) ? "=" : NUMBERS.includes(token) ? `${NUMBERS.indexOf(token) + 2}` : token));
}

function isSame(one: readonly string[], other: readonly string[]): boolean {
  return one.length === other.length && one.every((token, at) => token === other[at]);
}

/** The same words, in their order, turned around "is", with an opening phrase moved, or without their reason. */
function repeats(was: readonly string[], is: readonly string[]): boolean {
  const link = was.indexOf("=");
  const turned = link > 0 ? [[...was.slice(link + 1), "=", ...was.slice(0, link)]] : [];
  const moved = (one: readonly string[], other: readonly string[]): boolean =>
    one.some((token, at) => PHRASE.has(token) && isSame([...one.slice(at), ...one.slice(0, at)], other));
  const cut = was.includes("because") ? [was.slice(0, was.indexOf("because"))] : [];
  return [was, ...turned, ...cut].some((form) => isSame(form, is)) || moved(was, is) || moved(is, was);
}

/** "always squash", then "never squash". */
function isNegated(was: readonly string[], is: readonly string[]): boolean {
  const count = (tokens: readonly string[]): number => tokens.filter((token) => NEGATIONS.has(token)).length;
  const rest = (tokens: readonly string[]): string[] =>
    tokens
      .filter((token) => !NEGATIONS.has(token) && !EMPHASIS.has(token))
      .map((token) => token.replace(/(?<=\p{L}{3})s$/u, ""));
  return count(was) + count(is) === 1 && rest(was).length > 0 && isSame(rest(was), rest(is));
}

const NUMBER = /^[-+]?\d/;
const SERVES = /^(?:listens?|runs?|uses?|=|слушает|работает) (?:on |на )?(?:port|порт|порту)$/;
/** Their number says which one is meant: "PR: 412", "fixed: 1201". */
const NUMBERED = /^(?:pr|mr|issue|ticket|bug|task|todo|note|step|see|id|\p{L}+[^e]ed|задача|тикет|шаг)$/u;
/** A setting ends with its value, or with that and a unit: "100 requests a minute". */
const MOST_UNIT_WORDS = 4;

/** One number differs, and it is a setting's: "db port: 5432", "the limit is 100 a minute", "staging listens on port 8080". */
function hasNewValue(older: string, was: readonly string[], is: readonly string[], saysNow: boolean): boolean {
  const differing = was.flatMap((token, at) => (token === is[at] ? [] : [at]));
  const [at] = differing;
  if (was.length !== is.length || differing.length !== 1 || at === 0) return false;
  if (/^\s*[\w.-]+\s*=\s*\S+\s*$/.test(older)) return at === 2;
  if (!NUMBER.test(was[at]) || !NUMBER.test(is[at]) || was.length - at - 1 > MOST_UNIT_WORDS) return false;
  const lead = was.slice(0, at).filter((token) => !/^\p{Sc}$/u.test(token));
  if (was.slice(at).includes("=") || NUMBERED.test(lead.at(-2) ?? "") || /^(?:there|it|this|that)$/.test(lead[0]))
    return false;
  // A low port stands for a protocol, and one server has several.
  const isPort =
    [2, 3].some((length) => SERVES.test(lead.slice(-length).join(" "))) && Math.min(+was[at], +is[at]) > 1023;
  // A number after a name is a version of it, and what holds for one version may hold for the next.
  const isVersion = /\S \p{Lu}\S* v?\d/u.test(older);
  return (lead.length > 1 && lead.at(-1) === "=") || isPort || (saysNow && lead.length > 1 && !isVersion);
}

const CHANGED = wholeWords(`switched, moved, migrated, changed, upgraded, raised, lowered, increased, reduced, renamed,
  перешли, переш[её]л, перешла, перевели, перенесли, переехал[аи]?, поменяли, увеличили, уменьшили`);
const VALUE = "[^\\s,;]+(?: [^\\s,;]+){0,2}";
const NAMING = [
  `^(?<subject>.*?)${CHANGED}(?<object>.*?) (?:from|со?|из) (?<old>${VALUE}?) (?:to|на|в|до) (?<fresh>${VALUE})$`,
  `^(?<subject>.*?)(?:replaced|заменили) (?<old>${VALUE}?) (?:with|на) (?<fresh>${VALUE})$`,
  `^(?<subject>.*) (?<fresh>\\S+),? (?:instead of|вместо) (?<old>${VALUE})$`,
].map((form) => new RegExp(form, "u"));
/** A plan, a guess, a denial, a condition or a second clause. */
const HEDGED = new RegExp(
  `[;?]|[.!] |${wholeWords(`not, never, no, \\p{L}+n['’]t, if, when, but, and, or, may, might, maybe, probably, should, could, would, will, был[аио]?, was, were, не, если, но, и, или, может, возможно, бы`)}`,
  "iu",
);
const USES = new RegExp(`^(?:(?:we|i|the project|the team|мы|я) )?${wholeWords("uses?, использу~")} `, "u");

/** "We use Jest for unit tests", then "We switched from Jest to Vitest". */
function namesOldValue(older: string, newer: string): boolean {
  const [was, is] = [wording(older), wording(newer)];
  const { subject = "", object = "", old, fresh } = NAMING.map((form) => form.exec(is)).find(Boolean)?.groups ?? {};
  if (old === undefined || HEDGED.test(was) || was.includes(", ") || HEDGED.test(is)) return false;
  const terms = termsOf(was);
  const holds = (part: string): boolean => termsOf(part).every((term) => terms.includes(term));
  const about = `${subject} ${object}`.replace(/\b(?:now|use)\b|теперь/g, "");
  // What the change is limited to, as in "to Playwright for e2e", makes it no change of the whole.
  const isLimited = / (?:for|in|on|at|для|в|на) /.test(` ${fresh} `);
  if (termsOf(old).length === 0 || !holds(old) || holds(fresh) || !holds(about) || isLimited) return false;
  const isUsed = USES.test(was) && `${was.replace(USES, "")} `.startsWith(`${old} `);
  return isUsed || (termsOf(about).length > 0 && was.endsWith(` ${old}`));
}

/** Russian keeps "переехал в" for places, and moves to a service "на". English has one phrase for both. */
function hasMovedHouse(older: string, newer: string): boolean {
  const [, who] = /^(\p{L}+) жив(?:у|[её][тм]) в [А-ЯЁ][\p{L}-]+\.?$/u.exec(older) ?? [];
  const [, mover, place] = /^(\p{L}+) переехал[аи]? в ([А-ЯЁ][\p{L}-]+)\.?$/u.exec(newer) ?? [];
  return who !== undefined && who === mover && !older.includes(` в ${place.slice(0, -1)}`);
}
