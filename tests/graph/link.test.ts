import { expect, test } from "bun:test";
import { linksOf } from "../../core/graph/link.ts";
import { cosinesOf } from "../../core/profile.ts";
import { SearchIndex } from "../../core/search/search-index.ts";
import { createScanner } from "../../wasm/scanner.ts";
import { memoryOf, randomVectors } from "../search/memories.ts";

/** The edges of the last memory. The vectors are unrelated, unless `alike`. */
function linksOfLast(memories, alike = false) {
  const index = new SearchIndex(createScanner(384), cosinesOf());
  const vectors = randomVectors(memories.length, 384, 1).map((vector, _, [first]) => (alike ? first : vector));
  for (const [at, memory] of memories.entries()) index.put(memory, [vectors[at]]);
  return linksOf(memories.at(-1), [vectors.at(-1)], index);
}

test.each([
  ["Refunds go through ledger-svc.", "Priya owns ledger-svc."],
  ["The search index is built by Falcon.", "Falcon needs 8 GB."],
  ["Backups land on bramble.", "bramble sits under the desk."],
  ["Интеграцию писал Глеб.", "Глеб уволился в мае."],
])("%s is linked from %s", (first, second) => {
  expect(linksOfLast([memoryOf(1, first), memoryOf(2, second)])).toMatchObject([
    { source: 2, target: 1, kind: "entity" },
  ]);
});

test("an everyday word links nothing", () => {
  expect(linksOfLast([memoryOf(1, "Always water the plants."), memoryOf(2, "Always squash commits.")])).toEqual([]);
});

test("a note gets five similar edges at most, and a cause weighs more than a description", () => {
  const others = Array.from({ length: 9 }, (_, at) => memoryOf(at + 1, "x"));
  const cause = linksOfLast([...others, memoryOf(10, "Cold caches cause timeouts.")], true);
  const plain = linksOfLast([...others, memoryOf(10, "The sky looks grey.")], true);
  expect(cause).toHaveLength(5);
  expect(cause[0].weight).toBeGreaterThan(plain[0].weight);
});

test("a message is linked to the one before it in its own thread", () => {
  const said = (id, thread) => memoryOf(id, "fine", { kind: "episode", thread });
  expect(linksOfLast([said(1, "a"), said(2, "a"), said(3, "b"), said(4, "a")], true)).toMatchObject([
    { target: 2, kind: "thread" },
  ]);
});

test.each([{ project: "other" }, { visibility: "private", agent_id: "scout" }, { state: "forgotten" }])(
  "nothing links to %j",
  (fields) => {
    const memories = [
      memoryOf(1, "Priya owns ledger-svc.", fields),
      memoryOf(2, "We use ledger-svc.", { project: "shop" }),
    ];
    expect(linksOfLast(memories, true)).toEqual([]);
  },
);
