/** A number, a time or an amount with its unit. */
export interface Measure {
  /** The same for "30s" and "30 seconds". */
  readonly key: string;
  readonly kind: string;
  /** How many tokens it takes. */
  readonly length: number;
}

const NUMBER_WORDS = [
  "zero|ноль",
  "one|один|одна|одного",
  "two|два|две|двое|двух",
  "three|три|трое|трех",
  "four|четыре|четверо",
  "five|пять",
  "six|шесть",
  "seven|семь",
  "eight|восемь",
  "nine|девять",
  "ten|десять",
  "eleven|одиннадцать",
  "twelve|двенадцать",
].map(whole);

/** By kind, the spellings of each unit. */
const UNITS = Object.entries({
  duration: `ms|milliseconds?|мс s|secs?|seconds?|сек|секунд[аыу]? min|mins|minutes?|мин|минут[аыу]? h|hrs?|hours?|ч|час|часа|часов
    d|days?|день|дня|дней|суток w|weeks?|недел[яиью] months?|месяц|месяца|месяцев years?|год|года|лет m`,
  size: "kb|kib|кб mb|mib|mi|мб gb|gib|gi|gigs?|гб tb|tib|тб",
  money: "\\$|usd|dollars?|bucks|доллар(?:а|ов)? €|eur|euros?|евро £|gbp ₽|руб|рубл(?:ь|я|ей)",
  share: "%|percent|процент(?:а|ов)?",
  weight: "kg|kilos?|кг lbs?|pounds mg|мг",
  distance: "km|км miles? cm|см px",
  time: "am|утра|ночи pm|вечера o'clock",
  date: "st|nd|rd|th|го|числа",
}).flatMap(([kind, units]) =>
  units.split(/\s+/).map((unit) => ({ kind, unit: unit.replace(/\|.*/, ""), pattern: whole(unit) })),
);

const SHAPES: readonly (readonly [string, RegExp])[] = [
  ["date", /^(?:\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})$/],
  ["address", /^\d+\.\d+\.\d+\.\d+(?:[:/]\d+)?$/],
  ["number", /^(?:v\d+|v?\d+(?:\.[\dx]+)+(?:-[\w.]+)?|\+?\d+(?:-\d+)+|\+\d+)$/],
];

const DAY = /^[0-3]?\d(?:st|nd|rd|th|-?го)?$/;
const MONTHS =
  `jan(?:uary)?|января feb(?:ruary)?|февраля mar(?:ch)?|марта apr(?:il)?|апреля may|мая june?|июня july?|июля
  aug(?:ust)?|августа sep(?:t|tember)?|сентября oct(?:ober)?|октября nov(?:ember)?|ноября dec(?:ember)?|декабря`
    .split(/\s+/)
    .map(whole);

const AMOUNT = /^([$€£₽]?)(-?\d+(?:[.,:]\d+)*(?:k(?![a-z])|к(?![а-я]))?)-?([\p{L}%$€£₽]*)$/u;
const THOUSANDS = /^(?:thousand|million|тыс|тысяч[иа]?|млн)$/;
const EVERY = /^(?:every|each|кажд(?:ый|ую|ые|ое))$/;

function whole(alternatives: string): RegExp {
  return new RegExp(`^(?:${alternatives})$`);
}

function unitOf(word: string): { kind: string; unit: string } | undefined {
  return UNITS.find(({ pattern }) => pattern.test(word));
}

/** The measure that lower-case tokens begin with, if any. */
export function measureAt(tokens: readonly string[]): Measure | undefined {
  const [first = "", ...rest] = tokens;
  if (!EVERY.test(first)) return dateAt(tokens) ?? amountAt(first, rest);
  const [second = "", ...others] = rest;
  const period = amountAt(second, others) ?? amountAt(`1${second}`, []);
  if (period?.kind !== "duration") return undefined;
  return { key: `every ${period.key}`, kind: "frequency", length: period.length + 1 };
}

/** A day with its month, in either order. */
function dateAt([first = "", second = ""]: readonly string[]): Measure | undefined {
  const [day, name] = DAY.test(first) ? [first, second] : [second, first];
  const month = MONTHS.findIndex((pattern) => pattern.test(name));
  if (month < 0 || !DAY.test(day)) return undefined;
  return { key: `${month + 1}/${Number.parseInt(day, 10)}`, kind: "date", length: 2 };
}

function amountAt(token: string, rest: readonly string[]): Measure | undefined {
  const spelled = NUMBER_WORDS.findIndex((pattern) => pattern.test(token));
  const [, sign, digits, suffix] = AMOUNT.exec(spelled < 0 ? token : String(spelled)) ?? [];
  const shape = SHAPES.find(([, pattern]) => pattern.test(token))?.[0];
  if (shape && !unitOf(rest[0] ?? "")) return { key: token.replace(/^v/, ""), kind: shape, length: 1 };
  if (digits === undefined) return undefined;
  const scale = THOUSANDS.test(rest[0] ?? "") ? rest.slice(0, 1) : [];
  const amount = digits.replace(/,(?=\d{3}\b)|:00$/g, "") + scale.join("");
  const attached = sign || suffix;
  const unit = unitOf(attached || (rest[scale.length] ?? ""));
  const length = 1 + scale.length + (unit && !attached ? 1 : 0);
  if (unit) return { key: `${amount} ${unit.unit}${sign ? suffix : ""}`, kind: unit.kind, length };
  return attached ? undefined : { key: amount, kind: digits.includes(":") ? "time" : "number", length };
}
