import { createHash } from "node:crypto";

/** A repeatable stream of choices. Each generator seeds its own, so that changing one leaves the others alone. */
export class Random {
  readonly #seed: string;
  #draws = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  /** A whole number from `least` to `most`, both included. */
  between(least: number, most: number): number {
    const digest = createHash("sha256")
      .update(`${this.#seed}:${this.#draws++}`)
      .digest();
    return least + (digest.readUIntBE(0, 6) % (most - least + 1));
  }

  chance(percent: number): boolean {
    return this.between(1, 100) <= percent;
  }

  pick<Item>(items: readonly Item[]): Item {
    const item = items[this.between(0, items.length - 1)];
    if (item === undefined) throw new Error(`Cannot pick for "${this.#seed}": the list is empty. Add an item to it.`);
    return item;
  }
}
