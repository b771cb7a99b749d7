import { expect, test } from "bun:test";
import fc from "fast-check";
import { mergeMemories } from "../../core/merge/memory.ts";
import { edited, hasFaded } from "../../core/merge/stamps.ts";
import { PARTS } from "../../core/model/memory.ts";
import { memoryOf } from "../search/memories.ts";

const time = fc.integer({ min: 1, max: 3 });
const version = fc
  .record({
    content: fc.constantFrom("one", "two", "three"),
    updated_at: time,
    last_accessed_at: time,
    recall_count: time,
    state: fc.constantFrom("active", "superseded", "forgotten"),
    pinned: fc.boolean(),
    approved: fc.boolean(),
    importance: fc.constantFrom(0.1, 0.9),
    project: fc.constantFrom(null, "shop", "blog"),
    origin: fc.constantFrom("person", "imported"),
    stamps: fc.record(Object.fromEntries([...PARTS, "faded"].map((part) => [part, time])), { requiredKeys: [] }),
  })
  .map((fields) => memoryOf(1, fields.content, { ...fields, stamps: { ...fields.stamps } }))
  .map((memory) => (memory.state === "active" && hasFaded(memory) ? { ...memory, state: "faded" } : memory));

test("merging is commutative, associative and idempotent", () => {
  fc.assert(
    fc.property(version, version, version, (a, b, c) => {
      expect(mergeMemories(a, b)).toEqual(mergeMemories(b, a));
      expect(mergeMemories(mergeMemories(a, b), c)).toEqual(mergeMemories(a, mergeMemories(b, c)));
      expect(mergeMemories(a, a)).toEqual(a);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("an approval never passes to another text", () => {
  fc.assert(
    fc.property(version, version, (a, b) => {
      const { approved, content } = mergeMemories(a, b);
      expect(!approved || [a, b].some((side) => side.approved && side.content === content)).toBe(true);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("a change outranks what it changed, however far behind its clock is", () => {
  const ahead = edited(memoryOf(1, "one"), { content: "two", state: "forgotten" }, Date.UTC(2099, 0));
  const behind = edited(ahead, { content: "three", state: "active" }, Date.UTC(2001, 0));
  expect(mergeMemories(ahead, behind)).toMatchObject({ content: "three", state: "active" });
});
