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
    if (this.perMinute === 0) return 0;
    this.#forgetRested(now);
    const wholeAt = Math.max(now, this.#wholeAt.get(holder) ?? now) + MINUTE / this.perMinute;
    const early = Math.round(wholeAt - now - MINUTE);
    if (early > 0) return early;
    this.#wholeAt.delete(holder);
    this.#wholeAt.set(holder, wholeAt);
    return 0;
  }

  #forgetRested(now: number): void {
    for (const [holder, wholeAt] of this.#wholeAt) {
      if (wholeAt > now) return;
      this.#wholeAt.delete(holder);
    }
  }
}
