import { expect, test } from "bun:test";
import fc from "fast-check";
import { DAY } from "../../core/forgetting/strength.ts";
import { dot } from "../../core/search/vector-index.ts";
import { readAsset } from "../../platform/assets.ts";
import { createScanner } from "../../wasm/scanner.ts";
import { randomVectors } from "../search/memories.ts";

const NOW = Date.UTC(2026, 5, 1);

const row = fc.record({
  visible: fc.boolean(),
  peak: fc.double({ min: 0, max: 30, noNaN: true }),
  rate: fc.double({ min: 0.02, max: 0.35, noNaN: true }),
  accessedAt: fc.integer({ min: -30, max: 20_000 }).map((days) => NOW - (days * DAY) / 7),
});

test.each(["kernel.wasm", "kernel-scalar.wasm"])(
  "a scan by %s agrees with plain TypeScript for any width, mask and k",
  (name) => {
    const kernel = new WebAssembly.Module(readAsset(name));
    const cases = [
      fc.constantFrom(3, 32, 100, 384, 768),
      fc.array(row, { maxLength: 60, size: "max" }),
      fc.nat(70),
      fc.nat(),
    ];
    const property = fc.property(...cases, (width, rows, k, seed) => {
      const [query, ...vectors] = randomVectors(rows.length + 1, width, seed);
      const scanner = createScanner(width, kernel);
      rows.forEach((decay, at) => {
        scanner.write(at, vectors[at]);
        scanner.setDecay(at, decay);
      });
      const scan = scanner.scan(
        query,
        Uint8Array.from(rows, ({ visible }) => visible),
        NOW,
        k,
      );

      rows.forEach(({ visible, peak, rate, accessedAt }, at) => {
        const strength = Math.min(1, peak * Math.exp((-rate * Math.max(0, NOW - accessedAt)) / DAY));
        expect(Math.abs(scan.cosines[at] - (visible ? dot(query, vectors[at]) : 0))).toBeLessThan(0.01);
        expect(scan.strengths[at]).toBeCloseTo(visible ? strength : 0, 4);
      });
      const shown = [...rows.keys()].filter((at) => rows[at].visible);
      expect(scan.count).toBe(shown.length);
      expect(scan.sum).toBeCloseTo(
        shown.reduce((sum, at) => sum + scan.cosines[at], 0),
        6,
      );
      expect(scan.squares).toBeCloseTo(
        shown.reduce((sum, at) => sum + scan.cosines[at] ** 2, 0),
        6,
      );
      expect([...scan.top]).toEqual(shown.sort((a, b) => scan.cosines[b] - scan.cosines[a]).slice(0, k));
    });
    fc.assert(property, { seed: 4, numRuns: 150 });
  },
);

test("the largest possible dot product of a wide vector does not overflow", () => {
  const scanner = createScanner(4096);
  const flat = new Float32Array(4096).fill(1 / 64);
  scanner.write(0, flat);
  expect(scanner.scan(flat, Uint8Array.of(1), NOW, 1).cosines[0]).toBeCloseTo(1, 3);
});

test("rows survive growth, scans between writes, and saving", () => {
  const vectors = randomVectors(1500, 100, 1);
  const scanner = createScanner(100);
  vectors.forEach((vector, at) => {
    scanner.write(at, vector);
    if (at % 100 === 0) scanner.scan(vector, new Uint8Array(at + 1).fill(1), NOW, 5);
  });
  const copy = createScanner(100);
  copy.load(scanner.save());
  for (const at of [0, 101, 1499]) {
    const { top, cosines } = copy.scan(vectors[at], new Uint8Array(1500).fill(1), NOW, 1);
    expect([top[0], cosines[at]]).toEqual([at, expect.closeTo(1, 2)]);
  }
});

test("a vector of another width is refused", () => {
  expect(() => createScanner(384).write(0, new Float32Array(768))).toThrow("768 wide");
});
