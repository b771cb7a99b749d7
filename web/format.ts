import { DAY } from "../core/forgetting/strength.ts";

const UNITS = [
  ["year", 365 * DAY],
  ["month", 30 * DAY],
  ["day", DAY],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

// Making a format takes far longer than using it.
const relative = new Intl.RelativeTimeFormat("en");
const absolute = new Intl.DateTimeFormat("en", { dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });

export function ago(time: string): string {
  const distance = Date.parse(time) - Date.now();
  const unit = UNITS.find(([, length]) => Math.abs(distance) >= length);
  return unit ? relative.format(Math.trunc(distance / unit[1]), unit[0]) : "just now";
}

export function dateOf(time: string): string {
  return absolute.format(new Date(time));
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

export function countedMemories(count: number): string {
  return counted(count, "memory", "memories");
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

export function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** A memory may be a megabyte long, which is too much to lay out for a preview. */
export function preview(text: string, length = 400): string {
  return text.length <= length ? text : `${text.slice(0, length).toWellFormed()}…`;
}
