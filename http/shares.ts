/** A user's requests in hand, by key. */
type Held = Map<string, number>;

/**
 * Divides the requests that a server will hold at once: evenly among the users who have any in hand, and each user's
 * part evenly among their keys. One key alone may use them all, and a newcomer's part is free however many it holds.
 */
export class Shares {
  readonly #most: number;
  readonly #users = new Map<string, Held>();

  constructor(most: number) {
    this.#most = most;
  }

  /** Returns the function that gives the place back, or undefined if this key has its share already. */
  take(user: string, key: string): (() => void) | undefined {
    const held: Held = this.#users.get(user) ?? new Map();
    const count = held.get(key) ?? 0;
    if (count > 0 && count >= this.#most / this.#users.size / held.size) return undefined;
    this.#users.set(user, held.set(key, count + 1));
    return () => {
      const left = (held.get(key) ?? 1) - 1;
      if (left > 0) held.set(key, left);
      else held.delete(key);
      if (held.size === 0) this.#users.delete(user);
    };
  }
}
