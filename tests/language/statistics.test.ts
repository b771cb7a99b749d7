import { expect, test } from "bun:test";
import { wilson } from "../../eval/statistics.ts";

test("Wilson's interval for 81 of 263 is 0.2553 to 0.3662", () => {
  const { low, high } = wilson(81, 263);
  expect(low).toBeCloseTo(0.2553, 4);
  expect(high).toBeCloseTo(0.3662, 4);
});

test("the interval stays within 0 and 1", () => {
  expect(wilson(0, 20).low).toBe(0);
  expect(wilson(20, 20).high).toBe(1);
  expect(wilson(0, 0)).toEqual({ low: 0, high: 1 });
});
