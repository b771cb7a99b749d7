import { de, en, es, fr, nl, pt, ru, uk } from "chrono-node";
import { readDate } from "../core/dates.ts";
import { DAY } from "../core/forgetting/strength.ts";
import { parseTime } from "../core/iso-time.ts";

export const DATE_ORDERS = ["dmy", "mdy"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

const NUMERIC = /^(\d{1,4})([./-]) ?(\d{1,2})\2 ?(\d{1,4})(?:(?:T|,? +)(.+))?$/;
const CLOCK = /^(\d{1,2})[:.](\d\d)(?:[:.](\d\d(?:[.,]\d+)?))?\s*(?:([ap])\.?m\.?)?\s*(Z|UTC|GMT)?\s*([+-][\d:]+)?$/i;
const SPREADSHEET_EPOCH = Date.UTC(1899, 11, 30);
const LANGUAGES = [en, ru, de, fr, es, pt, nl, uk];

function padded(value: number | string): string {
  return String(value).padStart(2, "0");
}

/** ISO 8601, in `timeZone` unless it names a zone. NaN for anything else. */
function fromIso(text: string, timeZone: string): number {
  return Number.isNaN(parseTime(text)) ? Number.NaN : readDate(text, timeZone, "start");
}

/** The instant at which the clocks of `timeZone` showed what those of UTC show at `time`. */
function fromWallClock(time: number, timeZone: string): number {
  return fromIso(new Date(time).toISOString().slice(0, -1), timeZone);
}

/** Counts since 1970 in seconds, milliseconds or microseconds, a spreadsheet's days, or YYYYMMDD: by their size. */
function fromNumber(value: number, timeZone: string): number {
  if (value >= 1e14) return value / 1000;
  if (value >= 1e11) return value;
  if (value >= 1e8) return value * 1000;
  if (value >= 1e7) return fromIso(String(value).replace(/^(\d{4})(\d\d)/, "$1-$2-"), timeZone);
  return value > 20_000 && value < 80_000
    ? fromWallClock(SPREADSHEET_EPOCH + Math.round(value * 86_400) * (DAY / 86_400), timeZone)
    : Number.NaN;
}

function fromParts([year, month, day]: readonly number[], timeZone: string, clock: string = "0:00"): number {
  const [, hours, minutes, seconds = "00", half, utc, offset] = CLOCK.exec(clock) ?? [];
  if (hours === undefined) return Number.NaN;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === "p" ? 12 : 0) : hours;
  const fullYear = year >= 100 ? year : year + (year < 70 ? 2000 : 1900);
  const time = `${padded(hour)}:${minutes}:${seconds.replace(",", ".")}${offset ?? (utc ? "Z" : "")}`;
  return fromIso(`${fullYear}-${padded(month)}-${padded(day)}T${time}`, timeZone);
}

/** A date that names its month. It must be complete and be all of the text: "May 8" or "yesterday" would be a guess. */
function fromWords(text: string, timeZone: string): number {
  const spelt = text.replace(/\s*\(.*\)$|\s*г\.?(?=,|\s|$)/g, "").replace(/^(\d\d?)-(\p{L}+)-(?=\d)/u, "$1 $2 ");
  for (const language of LANGUAGES) {
    const [found] = language.parse(spelt, { instant: new Date(0), timezone: 0 });
    if (!found || found.end || found.tags().has("result/relativeDate") || found.text.length < spelt.length - 1)
      continue;
    const { start } = found;
    if (!start.isCertain("year") || !start.isCertain("month") || !start.isCertain("day")) continue;
    if (!start.isCertain("hour")) {
      return fromParts([start.get("year") ?? 0, start.get("month") ?? 0, start.get("day") ?? 0], timeZone);
    }
    const time = start.date().getTime();
    return start.isCertain("timezoneOffset") ? time : fromWallClock(time, timeZone);
  }
  return Number.NaN;
}

/**
 * Reads the dates of one file, however they are spelt; without a zone they are in `timeZone`. Whether 01/02/2026 is in January
 * is learnt from the file's other dates, so a file's first reading prepares its second.
 */
export class DateReader {
  readonly #given: DateOrder | undefined;
  readonly #seen = new Set<DateOrder>();
  readonly #timeZone: string;
  #wasUnsure = false;

  constructor(order?: DateOrder, timeZone: string = "UTC") {
    this.#timeZone = timeZone;
    this.#given = order;
  }

  /** Whether a date that was ambiguous could now be read. */
  get hasLearnt(): boolean {
    return this.#wasUnsure && this.#seen.size === 1;
  }

  /** Milliseconds since the epoch, or NaN. */
  read(value: unknown): number | "ambiguous" {
    const zone = this.#timeZone;
    if (typeof value === "number") return fromNumber(value, zone);
    if (typeof value !== "string" || value.length > 100) return Number.NaN;
    const exact = fromIso(value, zone);
    if (!Number.isNaN(exact)) return exact;

    const text = value.trim().replace(/\s+/g, " ");
    if (/^\d+(?:[.,]\d+)?$/.test(text)) return fromNumber(Number(text.replace(",", ".")), zone);
    const [, first = "", separator, second, third, clock] = NUMERIC.exec(text) ?? [];
    if (!first) return /\d{2}/.test(text) && /\p{L}{3}/u.test(text) ? fromWords(text, zone) : Number.NaN;
    const [a, b, c] = [Number(first), Number(second), Number(third)];
    if (first.length === 4) return fromParts([a, b, c], zone, clock);

    const order = this.#orderOf(a, b, separator === ".");
    this.#wasUnsure ||= !order;
    if (!order) return "ambiguous";
    return fromParts(order === "dmy" ? [c, b, a] : [c, a, b], zone, clock);
  }

  #orderOf(a: number, b: number, dotted: boolean): DateOrder | undefined {
    if (this.#given) return this.#given;
    if (a > 12 || b > 12) {
      const order = a > 12 ? "dmy" : "mdy";
      if (Math.min(a, b) <= 12) this.#seen.add(order);
      return order;
    }
    if (this.#seen.size === 1) return [...this.#seen][0];
    // No country puts the month first with dots.
    return a === b || dotted ? "dmy" : undefined;
  }
}
