import { expect, test } from "bun:test";
import { closeness, periodOf } from "../../core/recall/period.ts";

/** A Wednesday. */
const NOW = Date.parse("2026-12-09T12:00Z");

test.each([
  ["what broke last March?", "2026-03-15", "2025-03-15"],
  ["what did we decide two weeks ago", "2026-11-25", "2026-12-08"],
  ["the incident on 3 May, 2023", "2023-05-03T20:00Z", "2023-04-25"],
  ["in the last week of May 2023", "2023-05-28", "2026-12-02"],
  ["what happened in June", "2021-06-10", "2021-09-10"],
  ["trips in 2022", "2022-11-30", "2023-06-01"],
  ["last summer", "2026-07-20", "2025-07-20"],
  ["over the past two months", "2026-11-20", "2026-08-01"],
  ["notes of 2026-03-04", "2026-03-04T10:00Z", "2026-04-20"],
  ["что было вчера", "2026-12-08T15:00Z", "2026-11-20"],
  ["две недели назад", "2026-11-25", "2026-12-08"],
  ["в прошлом месяце", "2026-11-03", "2026-10-03"],
  ["что решили в марте", "2026-03-15", "2026-06-15"],
])("%s", async (query, inside, outside) => {
  const period = await periodOf(query, NOW, "UTC");
  expect(closeness(period, Date.parse(inside))).toBe(1);
  expect(closeness(period, Date.parse(outside))).toBeLessThan(0.5);
});

test.each(["the build may fail", "port 2024 is closed", "release day", "upgrade to v1.2.3"])(
  "%s has no date",
  async (query) => {
    expect(await periodOf(query, NOW, "UTC")).toBeUndefined();
  },
);

test("yesterday is the person's own", async () => {
  const { start, end } = await periodOf("yesterday", Date.parse("2026-12-09T20:00Z"), "Asia/Tokyo");
  expect([start, end]).toEqual([Date.parse("2026-12-08T15:00Z"), Date.parse("2026-12-09T15:00Z")]);
});
