/** Reads the time that a query names, such as "last March", so that what was said then can rank higher. */
import type { ParsedComponents } from "chrono-node";
import { zoneOffset } from "../dates.ts";
import { DAY } from "../forgetting/strength.ts";
import { termsOf } from "../search/terms.ts";

interface Span {
  readonly start: number;
  readonly end: number;
  /** A month named without a year may be any year's. */
  readonly yearly: boolean;
}

/** The time that a query asks about. */
export interface Period extends Span {
  /** The search terms of the words that named it. */
  readonly terms: readonly string[];
}

const YEAR = 365.25 * DAY;
/** A long prompt that mentions a date is seldom about that date, and the parser's time grows with length. */
const READ_LENGTH = 400;

const MONTH =
  /\b(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b|январ|феврал|март|апрел|(?<![а-я])ма[йяе](?![а-я])|ию[нл][ьяе]|август|сентябр|октябр|ноябр|декабр/i;
const RELATIVE =
  /\b(?:yesterday|today|ago|(?:last|past|this) (?:\w+ ){0,3}?(?:\w*day|week|weekend|month|year|night|morning)s?)\b|вчера|сегодня|назад|прошл[оыу]|этой неделе|этом (?:месяце|году)/i;
const NUMERIC = /\b(?:\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4})\b/;
const LAST = /\b(?:last|past|this) \w+$|прошл/i;
const BARE_YEAR = /(?:\b(?:in|during|of)|(?<![а-я])в) ((?:19|20)\d\d)(?![\d-])/i;
const SEASON =
  /\b(?:(last|this) (spring|summer|fall|autumn|winter)|(spring|summer|fall|autumn|winter),? (?:of )?(\d{4}))\b/i;
const DATE_WORDS = new RegExp(
  `(?:${[MONTH, RELATIVE, SEASON].map(({ source }) => source).join("|")}|\\d|week|month|year|недел|месяц|год|дн[яе]|дв[ае]|три)\\S*`,
  "gi",
);
const SEASON_STARTS: Record<string, number> = { spring: 2, summer: 5, fall: 8, autumn: 8, winter: 11 };

/** Reads "last March", "two weeks ago", "on 3 May 2023" or "вчера". The parser loads on first need. */
export async function periodOf(query: string, now: number, timeZone: string): Promise<Period | undefined> {
  const text = query.slice(0, READ_LENGTH);
  if (!looksLikeDate(text) && !SEASON.test(text) && !BARE_YEAR.test(text)) return undefined;

  // All the reckoning is done on the person's wall clock, as if it were UTC.
  const offset = zoneOffset(now, timeZone);
  const today = now + offset;
  const span = seasonIn(text, today) ?? (await parsedIn(text, today)) ?? yearIn(text);
  const terms = termsOf(text.match(DATE_WORDS)?.join(" ") ?? "");
  return span && { start: span.start - offset, end: span.end - offset, yearly: span.yearly, terms };
}

/**
 * 1 inside the period, falling away outside it. It falls more slowly afterwards, since people tell of things in the
 * days that follow.
 */
export function closeness({ start, end, yearly }: Span, time: number): number {
  const at = yearly ? time + YEAR * Math.round(((start + end) / 2 - time) / YEAR) : time;
  if (at < start) return Math.exp((at - start) / (2 * DAY));
  return at > end ? Math.exp((end - at) / (7 * DAY)) : 1;
}

function looksLikeDate(text: string): boolean {
  return MONTH.test(text) || RELATIVE.test(text) || NUMERIC.test(text);
}

async function parsedIn(text: string, today: number): Promise<Span | undefined> {
  const { casual } = /[а-я]/i.test(text) ? await import("chrono-node/ru") : await import("chrono-node/en");
  // "3 May, 2023" is otherwise read as a day and a stray number.
  const results = casual.parse(text.replace(/(?<=\p{L}),\s*(?=\d{4}\b)/gu, " "), {
    instant: new Date(today),
    timezone: 0,
  });
  const dates = results.filter((found) => looksLikeDate(found.text));
  // In "the last week of May" the month is the anchor.
  const result = dates.find((found) => MONTH.test(found.text)) ?? dates[0];
  if (!result) return undefined;
  const first = spanOf(result.start, result.text, today);
  if (first.yearly && LAST.test(text.slice(0, result.index + result.text.length).slice(-20))) {
    const back = first.start > today ? YEAR : 0;
    return { start: first.start - back, end: first.end - back, yearly: false };
  }
  return { ...first, end: Math.max(first.end, result.end ? spanOf(result.end, result.text, today).end : 0) };
}

function spanOf(date: ParsedComponents, text: string, today: number): Span {
  const [year, month, day] = [date.get("year") ?? 0, (date.get("month") ?? 1) - 1, date.get("day") ?? 1];
  const yearly = !date.isCertain("year") && date.isCertain("month");
  const start = Date.UTC(year, month, day);
  if (/\b(?:past|last) \w+ (?:of )?(?:day|week|month|year)s\b|\bpast (?:week|month|year)/i.test(text)) {
    return { start, end: today, yearly };
  }
  if (/weekend|выходн/i.test(text)) return { start: start - DAY, end: start + 2 * DAY, yearly };
  if (/week|недел/i.test(text)) return { start: start - 3 * DAY, end: start + 4 * DAY, yearly };
  if (/(?:months?|месяц\S*) (?:ago|назад)/i.test(text)) return { start: start - 7 * DAY, end: start + 8 * DAY, yearly };
  if (date.isCertain("day") || date.isCertain("weekday")) return { start, end: start + DAY, yearly };
  if (date.isCertain("month")) return { start: Date.UTC(year, month), end: Date.UTC(year, month + 1), yearly };
  return { start: Date.UTC(year, 0), end: Date.UTC(year + 1, 0), yearly };
}

function seasonIn(text: string, today: number): Span | undefined {
  const [found, which, relative, named, given] = SEASON.exec(text.toLowerCase()) ?? [];
  if (!found) return undefined;
  const month = SEASON_STARTS[relative ?? named];
  let year = given ? Number(given) : new Date(today).getUTCFullYear();
  while (!given && Date.UTC(year, which === "last" ? month + 3 : month) > today) year--;
  return { start: Date.UTC(year, month), end: Date.UTC(year, month + 3), yearly: false };
}

function yearIn(text: string): Span | undefined {
  const year = Number(BARE_YEAR.exec(text)?.[1]);
  return year ? { start: Date.UTC(year, 0), end: Date.UTC(year + 1, 0), yearly: false } : undefined;
}
