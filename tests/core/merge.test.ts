import { expect, test } from "bun:test";
import fc from "fast-check";
import { STATES } from "../../core/memory.ts";
import { mergeVersions } from "../../core/transfer/merge.ts";

const text = fc.constantFrom("one", "two", "three");
const time = fc.integer({ min: 1, max: 4 });
const version = fc.record({
  memory: fc.record({
    content: text,
    created_at: fc.constant(0),
    updated_at: time,
    last_accessed_at: time,
    recall_count: time,
    state: fc.constantFrom(...STATES),
    pinned: fc.boolean(),
    approved: fc.boolean(),
    origin: fc.constantFrom("person", "imported"),
  }),
  history: fc.array(fc.record({ content: text, written_at: time, replaced_at: time }), { maxLength: 2 }),
});

test("two versions merge the same way on either side, lose no text, and settle at once", () => {
  fc.assert(
    fc.property(version, version, (a, b) => {
      const merged = mergeVersions(a, b);
      expect(mergeVersions(b, a)).toEqual(merged);
      expect(mergeVersions(merged, merged)).toEqual(merged);
      const kept = [merged.memory, ...merged.history].map(({ content }) => content);
      for (const { content } of [a.memory, b.memory, ...a.history, ...b.history]) expect(kept).toContain(content);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("an approval never passes to another text", () => {
  fc.assert(
    fc.property(version, version, (a, b) => {
      const { memory } = mergeVersions(a, b);
      expect(memory.approved).toBe(
        [a, b].some((side) => side.memory.approved && side.memory.content === memory.content),
      );
    }),
    { seed: 1, numRuns: 1000 },
  );
});
