import { expect, test } from "bun:test";
import fc from "fast-check";
import { dayOf, readDate } from "../../core/dates.ts";
import { parseTime } from "../../core/iso-time.ts";
import { cleanText } from "../../core/model/schemas.ts";

const instant = fc.date({ min: new Date("1990-01-01"), max: new Date("2100-01-01"), noInvalidDate: true });

test("a bare date runs from its first to its last moment in the person's zone", () => {
  fc.assert(
    fc.property(
      instant,
      fc.constantFrom("UTC", "Asia/Kathmandu", "America/Los_Angeles", "Europe/Lisbon"),
      (date, zone) => {
        const day = date.toISOString().slice(0, 10);
        const [start, end] = [readDate(day, zone, "start"), readDate(day, zone, "end")];
        expect([start, end].map((time) => dayOf(time, zone))).toEqual([day, day]);
        expect([start - 1, end + 1].map((time) => dayOf(time, zone))).not.toContain(day);
      },
    ),
    { seed: 1 },
  );
});

test("a time that names its zone is read in that zone", () => {
  for (const text of ["2026-05-08T13:56:00Z", "2026-05-08 15:56+02", "2026-05-08T08:26:00.000000-0530"]) {
    expect(readDate(text, "Asia/Tokyo", "end")).toBe(Date.UTC(2026, 4, 8, 13, 56));
  }
  fc.assert(
    fc.property(instant, (date) => parseTime(date.toISOString()) === date.getTime()),
    { seed: 1 },
  );
});

test.each(["", "yesterday", "2026-02-30", "2026-13-01", "05/08/2026", "2026-05-08T25:00"])("%j is no date", (text) => {
  expect(() => readDate(text, "UTC", "start")).toThrow("not a date");
});

test("cleaned text is well formed, has no NUL, and is not changed by cleaning again", () => {
  const unit = fc.constantFrom("\0", "\ud83d", "\ude00", "\r", "\n", "\uFEFF", " ", "a");
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      const clean = cleanText(text);
      expect([clean.isWellFormed(), clean.includes("\0"), cleanText(clean)]).toEqual([true, false, clean]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});
