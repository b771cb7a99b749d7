/**
 * Users who share a daemon take turns at what there is only one of: an inference thread, the embedded database. The
 * engine says whose request it is running, so that a queue far below needs no argument for it.
 */
import { AsyncLocalStorage } from "node:async_hooks";

const served = new AsyncLocalStorage<string>();

/** Whatever `work` queues, now or after an `await`, waits in this user's line. */
export function onBehalfOf<T>(user: string, work: () => T): T {
  return served.run(user, work);
}

/** A line for each user. The next item is from whoever was served longest ago, however many others have waiting. */
export class FairQueue<Item> {
  readonly #lines = new Map<string, { ordinary: Item[]; last: Item[] }>();
  /** The number of the turn that each user last had. */
  readonly #lastTurn = new Map<string, number>();
  #turns = 0;
  #size = 0;

  get size(): number {
    return this.#size;
  }

  /** An item that goes `last` lets all of its own user's others pass. Work for no user has a line of its own. */
  push(item: Item, place: "ordinary" | "last" = "ordinary"): void {
    const user = served.getStore() ?? "";
    const line = this.#lines.get(user) ?? { ordinary: [], last: [] };
    line[place].push(item);
    this.#lines.set(user, line);
    this.#size++;
  }

  shift(): Item | undefined {
    if (this.#size === 0) return undefined;
    const lastTurnOf = ([user]: [string, unknown]): number => this.#lastTurn.get(user) ?? 0;
    const [user, line] = this.#lines.entries().reduce((a, b) => (lastTurnOf(b) < lastTurnOf(a) ? b : a));
    const item = line.ordinary.shift() ?? line.last.shift();
    if (line.ordinary.length + line.last.length === 0) this.#lines.delete(user);
    if (--this.#size === 0) this.#lastTurn.clear();
    this.#lastTurn.set(user, ++this.#turns);
    return item;
  }
}
