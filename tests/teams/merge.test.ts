import { expect, test } from "bun:test";
import fc from "fast-check";
import { estimateTokens } from "../../core/recall/pack.ts";
import { mergeRecollections } from "../../team/merge.ts";

const unit = fc.integer({ min: 1, max: 99 }).map((percent) => percent / 100);
const hit = fc.record({ words: fc.integer({ min: 1, max: 12 }), score: unit, similarity: unit, bm25: unit });
const side = (space) =>
  fc.uniqueArray(hit, { selector: ({ words }) => words, maxLength: 5 }).map((hits) => ({
    omitted: 0,
    memories: hits
      .map(({ words, ...scores }) => ({ ...scores, space, approved: false, content: "word ".repeat(words) }))
      .sort((a, b) => b.score - a.score),
  }));

test("a merged recall is best first, has each text once, keeps to k and the budget, and counts what it left out", () => {
  const limits = fc.record({ k: fc.integer({ min: 1, max: 10 }), budget: fc.integer({ min: 25, max: 200 }) });
  const property = fc.property(side("user:a"), side("team:t"), limits, (own, team, { k, budget }) => {
    const { memories, omitted } = mergeRecollections(own, team, { k, budget });
    const texts = memories.map(({ content }) => content);
    const scores = memories.map(({ score }) => score);
    const distinct = new Set([...own.memories, ...team.memories].map(({ content }) => content));
    expect(new Set(texts).size).toBe(texts.length);
    expect(scores).toEqual(scores.toSorted((a, b) => b - a));
    expect(estimateTokens(texts.join(""))).toBeLessThanOrEqual(budget);
    expect(memories.length + omitted).toBe(Math.min(k, distinct.size));
  });
  fc.assert(property, { seed: 1 });
});

test("the better match leads, whichever store scored its own higher", () => {
  const weak = { content: "a", space: "user:a", score: 0.9, similarity: 0.3, bm25: 0.1 };
  const strong = { content: "b", space: "team:t", score: 0.6, similarity: 0.8, bm25: 0.7 };
  const { memories } = mergeRecollections(
    { memories: [weak], omitted: 0 },
    { memories: [strong], omitted: 0 },
    { k: 1 },
  );
  expect(memories).toEqual([strong]);
});
