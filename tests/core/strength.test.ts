import { expect, test } from "bun:test";
import fc from "fast-check";
import { FADE_THRESHOLD, strengthAfter } from "../../core/forgetting/strength.ts";
import { CATEGORIES } from "../../core/model/memory.ts";

test.each([
  ["strategy", 38],
  ["fact", 24],
  ["assumption", 19],
  ["failure", 11],
])("at importance 0.5, a %s reaches 0.05 after %d days", (category, days) => {
  const memory = { category, importance: 0.5, recall_count: 0 };
  expect(strengthAfter(memory, days - 0.5)).toBeGreaterThan(FADE_THRESHOLD);
  expect(strengthAfter(memory, days + 0.5)).toBeLessThan(FADE_THRESHOLD);
});

test("strength stays within 0 and 1, never grows with time, and never falls with use", () => {
  const number = (max) => fc.double({ min: 0, max, noNaN: true });
  const memory = fc.record({
    category: fc.constantFrom(...CATEGORIES),
    importance: number(1),
    recall_count: number(1e6),
  });
  fc.assert(
    fc.property(memory, number(1000), number(1000), (given, days, more) => {
      const strength = strengthAfter(given, days);
      expect(strength).toBeWithin(0, 1 + Number.EPSILON);
      expect(strengthAfter(given, days + more)).toBeLessThanOrEqual(strength);
      expect(strengthAfter({ ...given, recall_count: given.recall_count + 1 }, days)).toBeGreaterThanOrEqual(strength);
    }),
    { seed: 1 },
  );
});
