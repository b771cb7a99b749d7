import { MemoryError } from "./errors.ts";
import { DAY } from "./forgetting/strength.ts";
import { parseTime } from "./iso-time.ts";

const wallClocks = new Map<string, Intl.DateTimeFormat>();

/** How far ahead of UTC a zone's clocks are at an instant, in milliseconds. An unknown zone counts as UTC. */
export function zoneOffset(time: number, timeZone: string): number {
  if (timeZone === "UTC") return 0;
  let clock = wallClocks.get(timeZone);
  if (!clock) {
    try {
      clock = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
    } catch {
      return 0;
    }
    wallClocks.set(timeZone, clock);
  }
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d\d):(\d\d)/.exec(clock.format(time)) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

/** The calendar day (YYYY-MM-DD) of an instant in a zone. */
export function dayOf(time: number | string, timeZone: string): string {
  return zonedTime(time, timeZone).slice(0, 10);
}

/** An instant, given in milliseconds or in ISO 8601, as a zone's clocks show it: 2026-05-08T18:30:00-07:00. */
export function zonedTime(time: number | string, timeZone: string): string {
  const instant = typeof time === "string" ? Date.parse(time) : time;
  const offset = zoneOffset(instant, timeZone);
  const zone = offset === 0 ? "Z" : `${offset < 0 ? "-" : "+"}${isoTime(Math.abs(offset)).slice(11, 16)}`;
  return isoTime(instant + offset).replace(/\.\d+Z$/, zone);
}

/** Reads a date that a person gave, in their zone unless it names one. `bare` is the end of a whole day to take. */
export function readDate(text: string, timeZone: string, bare: "start" | "end", now?: number): number {
  const daysAgo = now === undefined ? -1 : ["today", "yesterday"].indexOf(text.trim().toLowerCase());
  if (daysAgo >= 0)
    return readDate(isoTime(parseTime(dayOf(now ?? 0, timeZone)) - daysAgo * DAY).slice(0, 10), timeZone, bare);
  const asUtc = parseTime(text);
  if (Number.isNaN(asUtc)) {
    throw new MemoryError("invalid", `"${text}" is not a date. Write it as 2026-05-08 or 2026-05-08T13:56:00Z.`);
  }
  const clock = text.trim().slice(10);
  if (/[Z+-]/i.test(clock)) return asUtc;
  const wall = clock === "" && bare === "end" ? asUtc + DAY - 1 : asUtc;
  return wall - zoneOffset(wall - zoneOffset(wall, timeZone), timeZone);
}

export function isoTime(time: number): string {
  return new Date(time).toISOString();
}

export function isoTimeOrNull(time: number | null): string | null {
  return time === null ? null : isoTime(time);
}
