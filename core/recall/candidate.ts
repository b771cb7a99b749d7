import type { Memory } from "../model/memory.ts";
import type { Signals } from "./hit.ts";
import { FEATURES, type Feature, type Weights } from "./weights.ts";

export type Features = Partial<Record<Feature, number>>;

/** A memory on its way through a recall. Each step adds features, and the score is their weighted sum. */
export class Candidate {
  readonly slot: number;
  readonly memory: Memory;
  readonly features: Features = {};
  score = 0;
  /** The passage that matches best, and its position. */
  passage = { text: "", position: 0 };
  /** The better hit that links to this one. */
  source: Candidate | undefined;
  readonly #weights: Weights;
  /** The part of the score that tells how well it matches, as opposed to the rules in order.ts. */
  #match = 0;

  constructor(slot: number, memory: Memory, weights: Weights) {
    this.slot = slot;
    this.memory = memory;
    this.#weights = weights;
  }

  add(features: Features): void {
    for (const name in features) this.#match += this.#count(name as Feature, features[name as Feature] ?? 0);
    if (this.memory.kind === "recap") this.#count("recap", Math.max(0, this.#match) - (this.features.recap ?? 0));
  }

  /** Moves the score for a rule that decides an order outright. */
  moveTo(score: number, rule: "aheadOfChat" | "aheadOfOlder"): void {
    this.#count(rule, score - this.score);
  }

  /** Each signal's part of the score. */
  shares(): Signals {
    const shares: Signals = {};
    for (const [name, value] of Object.entries(this.features) as [Feature, number][]) {
      const { signal } = FEATURES[name];
      if (this.#weights[name]) shares[signal] = (shares[signal] ?? 0) + this.#weights[name] * value;
    }
    return shares;
  }

  /** Returns the points that the value adds. */
  #count(name: Feature, value: number): number {
    if (!value) return 0;
    const points = this.#weights[name] * value;
    this.features[name] = (this.features[name] ?? 0) + value;
    this.score += points;
    return points;
  }
}

/** Best first. Of equals, the newer. */
export function byScore(a: Candidate, b: Candidate): number {
  return b.score - a.score || b.memory.created_at - a.memory.created_at || b.memory.id - a.memory.id;
}
