import type { Memory } from "../model/memory.ts";
import { type Feature, SIGNAL_OF, type Weights } from "./features.ts";
import type { Signals } from "./hit.ts";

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
  readonly weights: Weights;

  constructor(slot: number, memory: Memory, weights: Weights) {
    this.slot = slot;
    this.memory = memory;
    this.weights = weights;
  }

  add(features: Features): void {
    for (const [name, value] of Object.entries(features) as [Feature, number][]) {
      if (!value) continue;
      this.features[name] = (this.features[name] ?? 0) + value;
      this.score += this.weights[name] * value;
    }
  }

  /** Moves the score for a rule that decides an order outright. */
  moveTo(score: number, rule: "aheadOfChat"): void {
    this.add({ [rule]: score - this.score });
  }

  /** Each signal's part of the score. */
  shares(): Signals {
    const shares: Signals = {};
    for (const [name, value] of Object.entries(this.features) as [Feature, number][]) {
      const signal = SIGNAL_OF[name];
      if (this.weights[name]) shares[signal] = (shares[signal] ?? 0) + this.weights[name] * value;
    }
    return shares;
  }
}

/** Best first. Of equals, the newer. */
export function byScore(a: Candidate, b: Candidate): number {
  return b.score - a.score || b.memory.created_at - a.memory.created_at || b.memory.id - a.memory.id;
}
