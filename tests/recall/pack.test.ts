import { expect, test } from "bun:test";
import fc from "fast-check";
import { estimateTokens, pack } from "../../core/recall/pack.ts";
import { splitPassages } from "../../core/search/passages.ts";
import { memoryOf } from "../search/memories.ts";

const hitOf = (content, fields = {}) => ({ memory: memoryOf(1, content), passage: 0, dropped: null, ...fields });

test("what is kept fits the budget, and the rest is counted", () => {
  const text = fc.oneof(
    fc.lorem({ mode: "sentences", maxCount: 30 }),
    fc.string({ unit: "binary", minLength: 1, maxLength: 600, size: "max" }),
  );
  const property = fc.property(fc.array(text, { maxLength: 8 }), fc.integer({ min: 1, max: 600 }), (texts, budget) => {
    const { kept, omitted } = pack(
      texts.map((content) => hitOf(content)),
      budget,
    );
    const shown = kept.map((hit) => hit.excerpt ?? hit.memory.content);
    expect(shown.reduce((sum, part) => sum + estimateTokens(part), 0)).toBeLessThanOrEqual(budget);
    expect(shown.every((part) => part.isWellFormed())).toBeTrue();
    expect(kept.length + omitted).toBe(texts.length);
  });
  fc.assert(property, { seed: 5 });
});

test("a memory too long for the budget gives its matching part, marked as cut, and leaves room for the next", () => {
  const filler = "Nothing to see here. ".repeat(500);
  const content = `${filler}The key is in the blue safe. ${filler}`;
  const passage = splitPassages(content).findIndex((text) => text.includes("blue safe"));
  const { kept } = pack([hitOf(content, { passage }), hitOf("A short one.")], 300);
  expect(kept.map((hit) => hit.excerpt)).toEqual([expect.stringMatching(/^….*blue safe.*…$/), undefined]);
});

test("dropped hits are neither kept nor counted as omitted", () => {
  expect(pack([hitOf("one", { dropped: "floor" })], 100)).toEqual({ kept: [], omitted: 0 });
});

test("Cyrillic and Chinese cost more tokens than Latin", () => {
  expect(["abcdefgh", "абвгдежз", "我们把数据库迁移"].map(estimateTokens)).toEqual([2, 4, 8]);
});
