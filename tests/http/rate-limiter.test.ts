import { expect, test } from "bun:test";
import fc from "fast-check";
import { RateLimiter } from "../../http/rate-limiter.ts";

test("a holder gets exactly a minute's worth at once, one more after the stated wait, and costs others nothing", () => {
  const property = fc.property(fc.integer({ min: 1, max: 2000 }), fc.nat(1e9), (perMinute, now) => {
    const limiter = new RateLimiter(perMinute);
    expect(Array.from({ length: perMinute }, () => limiter.take("a", now)).every((wait) => wait === 0)).toBe(true);
    const wait = limiter.take("a", now);
    expect(Math.abs(wait - 60_000 / perMinute)).toBeLessThan(1);
    expect(limiter.take("b", now)).toBe(0);
    expect(limiter.take("a", now + wait + 1)).toBe(0);
    expect(limiter.take("a", now + wait + 1)).toBeGreaterThan(0);
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});
