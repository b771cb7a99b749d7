import { RateLimited } from "./refusal.ts";

const MINUTE = 60_000;

/** Lets each holder make a minute's worth of requests at once, and then go on at the even rate. */
export class RateLimiter {
  readonly perMinute: number;
  /** When each holder's allowance will be whole again, in order of last use. */
  readonly #wholeAt = new Map<string, number>();

  /** A rate of 0 is no limit. */
  constructor(perMinute: number) {
    this.perMinute = perMinute;
  }

  /** Counts a request and returns 0, or returns how many milliseconds it is too early. */
  take(holder: string, now = performance.now()): number {
    const early = this.tooEarly(holder, 1, now);
    if (early === 0) this.charge(holder, 1, now);
    return early;
  }

  /** How many milliseconds it is until the holder has room for `requests` more. With 0: until they are out of debt. */
  tooEarly(holder: string, requests: number, now = performance.now()): number {
    return this.perMinute === 0 ? 0 : Math.max(0, Math.round(this.#wholeAfter(holder, requests, now) - now - MINUTE));
  }

  /** Counts work whose size was not known when its request was let in. It may leave the holder in debt. */
  charge(holder: string, requests: number, now = performance.now()): void {
    if (this.perMinute === 0) return;
    this.#forgetRested(now);
    const wholeAt = this.#wholeAfter(holder, requests, now);
    this.#wholeAt.delete(holder);
    this.#wholeAt.set(holder, wholeAt);
  }

  /** Throws unless `early`, as `take` or `tooEarly` gave it, is 0. */
  refuseIf(early: number): void {
    if (early === 0) return;
    throw new RateLimited(
      `This key is over the limit of ${this.perMinute} requests a minute, where a large one counts as several`,
      early,
    );
  }

  #wholeAfter(holder: string, requests: number, now: number): number {
    return Math.max(now, this.#wholeAt.get(holder) ?? now) + (requests * MINUTE) / this.perMinute;
  }

  #forgetRested(now: number): void {
    for (const [holder, wholeAt] of this.#wholeAt) {
      if (wholeAt > now) return;
      this.#wholeAt.delete(holder);
    }
  }
}
