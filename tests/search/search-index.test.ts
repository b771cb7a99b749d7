import { expect, test } from "bun:test";
import fc from "fast-check";
import { cosinesOf } from "../../core/profile.ts";
import { matchKeywords } from "../../core/search/bm25.ts";
import { passagesOf } from "../../core/search/passages.ts";
import { SearchIndex } from "../../core/search/search-index.ts";
import { termsOf } from "../../core/search/terms.ts";
import { createScanner } from "../../wasm/scanner.ts";
import { memoryOf, randomVectors } from "./memories.ts";

const WIDTH = 16;
const WORDS = ["alpha", "beta", "gamma", "delta.", "ERR_1", "релиз"];
const [QUERY] = randomVectors(1, WIDTH, 0);

function put(index, memory) {
  index.put(memory, randomVectors(passagesOf(memory).length, WIDTH, memory.id * 1000 + memory.content.length));
}

/** All that a recall can learn from an index, by id. */
function observe(index, visible = () => true) {
  const mask = index.mask(visible);
  const keywords = matchKeywords(index, termsOf(WORDS.join(" ")), mask);
  const cosines = new Map(index.nearest(QUERY, visible, 50).map(({ memory, cosine }) => [memory.id, cosine]));
  return [...index.all()]
    .filter(visible)
    .sort((a, b) => a.id - b.id)
    .map((memory) => {
      const slot = index.slotOf(memory.id);
      const before = index.threads.beside(slot, -1, 9, (other) => mask[other] === 1);
      const scores = [keywords.whole[slot], keywords.passage[slot], keywords.thread[index.threads.threadOf[slot]]];
      return { memory, cosine: cosines.get(memory.id), scores, before: before.map((other) => index.at(other).id) };
    });
}

const change = fc.record({
  id: fc.integer({ min: 1, max: 8 }),
  words: fc.option(fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 150, size: "max" })),
  thread: fc.constantFrom(null, "a", "b"),
  project: fc.constantFrom(null, "shop"),
  created_at: fc.nat(3),
});

function indexAfter(changes) {
  const index = new SearchIndex(createScanner(WIDTH), cosinesOf());
  for (const { id, words, ...fields } of changes) {
    if (words) put(index, memoryOf(id, words.join(" "), fields));
    else index.remove(id);
  }
  return index;
}

function indexOf(memories) {
  const index = new SearchIndex(createScanner(WIDTH), cosinesOf());
  for (const memory of memories) put(index, memory);
  return index;
}

const histories = fc.array(change, { maxLength: 30, size: "max" });

test("after any changes, the index and its restored copy equal one built afresh", () => {
  const property = fc.property(histories, (changes) => {
    const index = indexAfter(changes);
    const fresh = observe(indexOf(index.all()));
    expect(observe(index)).toEqual(fresh);
    expect(observe(SearchIndex.restore(createScanner(WIDTH), cosinesOf(), index.serialize()))).toEqual(fresh);
  });
  fc.assert(property, { seed: 3, numRuns: 60 });
});

test("what is not visible changes no score", () => {
  const visible = (memory) => memory.id % 2 === 0;
  const property = fc.property(histories, (changes) => {
    const index = indexAfter(changes);
    expect(observe(index, visible)).toEqual(observe(indexOf([...index.all()].filter(visible))));
  });
  fc.assert(property, { seed: 4, numRuns: 60 });
});

test("a change of fields alone keeps the vectors", () => {
  const index = indexOf([memoryOf(1, "alpha")]);
  const [before] = index.nearest(QUERY, () => true, 1);
  index.put(memoryOf(1, "alpha", { pinned: true }));
  expect(index.nearest(QUERY, ({ pinned }) => pinned, 1)[0].cosine).toBe(before.cosine);
});

test("asking again with the same vector sees what was written meanwhile", () => {
  const index = indexOf([memoryOf(1, "alpha"), memoryOf(2, "beta")]);
  const closest = () =>
    index
      .nearest(QUERY, () => true, 9)
      .filter(({ cosine }) => cosine > 0.99)
      .map(({ memory }) => memory.id)
      .sort();
  expect(closest()).toEqual([]);
  index.put(memoryOf(3, "new"), [QUERY]);
  expect(closest()).toEqual([3]);
  index.put(memoryOf(1, "edited"), [QUERY]);
  expect(closest()).toEqual([1, 3]);
  index.remove(3);
  expect(closest()).toEqual([1]);
});

test("one long memory does not crowd the others out of the nearest", () => {
  const index = indexOf([memoryOf(1, "alpha"), memoryOf(2, "beta")]);
  index.put(memoryOf(3, "long"), Array(100).fill(QUERY));
  expect(index.nearest(QUERY, () => true, 3)).toHaveLength(3);
});

test("a removed memory leaves no word, thread or vector in the cache", () => {
  const index = indexOf([memoryOf(1, "zebra crossing", { thread: "walrus", speaker: "Quentin" })]);
  index.remove(1);
  expect(Buffer.from(index.serialize()).toString("latin1")).not.toMatch(/zebra|walrus|quentin/i);
  expect([...index.vectors.scanner.read(0)]).toEqual(Array(WIDTH).fill(0));
});

test.each([0, 5, 40, -1])("a cache cut off at byte %d is refused", (end) => {
  const bytes = indexOf([memoryOf(1, "alpha")]).serialize();
  expect(() => SearchIndex.restore(createScanner(WIDTH), cosinesOf(), bytes.subarray(0, end))).toThrow("cut off");
});
