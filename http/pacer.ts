/** How many of one user's operations run at once. The rest wait here, where they cost the daemon nothing. */
const AT_ONCE = { alone: 8, inCompany: 1 };
/** A user is in company for this long after another's request. */
const COMPANY_MS = 60_000;
/** An operation that takes longer, such as a purge, stops holding up the same user's others. No rest is longer either. */
const LONGEST_TURN_MS = 1000;
/** In company, a large operation is followed by a rest of this many times its own length. */
const REST = 3;

interface Line {
  running: number;
  waiting: (() => void)[];
}

/**
 * Lets each user's operations through to the daemon a few at a time. The daemon's queues are fair, but it has one thread,
 * and nobody can overtake while that thread builds a list of 20,000 memories. So such work must leave gaps.
 */
export class Pacer {
  readonly #lines = new Map<string, Line>();
  /** The last two users to ask, latest first. */
  #recent: { user: string; at: number }[] = [];

  /** `work` calls `rest` if it turns out to have been large. */
  async run<T>(user: string, work: (rest: () => void) => Promise<T>): Promise<T> {
    const line = this.#lines.get(user) ?? { running: 0, waiting: [] };
    this.#lines.set(user, line);
    this.#recent = [{ user, at: performance.now() }, ...this.#recent.filter((each) => each.user !== user)].slice(0, 2);
    await new Promise<void>((start) => {
      line.waiting.push(start);
      this.#advance(user, line);
    });

    const turn = Promise.withResolvers<void>();
    void turn.promise.then(() => {
      line.running--;
      this.#advance(user, line);
    });
    const start = performance.now();
    const overdue = setTimeout(turn.resolve, LONGEST_TURN_MS);
    let restMs = 0;
    try {
      return await work(() => {
        if (this.#isInCompany(user)) restMs = Math.min(REST * (performance.now() - start), LONGEST_TURN_MS);
      });
    } finally {
      clearTimeout(overdue);
      if (restMs > 0) setTimeout(turn.resolve, restMs);
      else turn.resolve();
    }
  }

  #advance(user: string, line: Line): void {
    const most = this.#isInCompany(user) ? AT_ONCE.inCompany : AT_ONCE.alone;
    for (const start of line.waiting.splice(0, Math.max(0, most - line.running))) {
      line.running++;
      start();
    }
    if (line.running === 0) this.#lines.delete(user);
  }

  #isInCompany(user: string): boolean {
    return this.#recent.some((other) => other.user !== user && performance.now() - other.at < COMPANY_MS);
  }
}
