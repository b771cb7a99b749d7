import type { Memory } from "../memory.ts";
import type { Signal, Signals } from "./hit.ts";
import { FEATURES, type Feature } from "./weights.ts";

export type Features = Partial<Record<Feature, number>>;

/** A recap retells what other memories hold, and matches many queries a little. */
const RECAP_WEIGHT = 0.5;

/** A memory on its way through a recall. Each step adds features, and the score is their weighted sum. */
export class Candidate {
  readonly slot: number;
  readonly memory: Memory;
  readonly features: Features = {};
  /** The passage that matches best, and its position. */
  passage = { text: "", position: 0 };
  /** The better hit that links to this one. */
  source: Candidate | undefined;
  readonly #without: readonly Signal[];
  readonly #adjustments: Signals = {};
  #sum = 0;
  #adjusted = 0;

  constructor(slot: number, memory: Memory, without: readonly Signal[] = []) {
    this.slot = slot;
    this.memory = memory;
    this.#without = without;
  }

  get score(): number {
    return this.#sum + this.#discount + this.#adjusted;
  }

  /** Adds features that it does not have yet. */
  add(features: Features): void {
    for (const name in features) {
      const value = features[name as Feature];
      const { signal, weight } = FEATURES[name as Feature];
      if (!value || this.#without.includes(signal)) continue;
      this.features[name as Feature] = value;
      this.#sum += weight * value;
    }
  }

  /** Moves the score for a rule that decides an order outright. */
  moveTo(score: number, signal: Signal): void {
    if (this.#without.includes(signal)) return;
    const change = score - this.score;
    this.#adjustments[signal] = (this.#adjustments[signal] ?? 0) + change;
    this.#adjusted += change;
  }

  /** Each signal's part of the score. */
  shares(): Signals {
    const shares = { ...this.#adjustments };
    if (this.#discount) shares.kind = (shares.kind ?? 0) + this.#discount;
    for (const [name, value] of Object.entries(this.features)) {
      const { signal, weight } = FEATURES[name as Feature];
      shares[signal] = (shares[signal] ?? 0) + weight * value;
    }
    return shares;
  }

  get #discount(): number {
    return Math.max(0, this.#sum) * (weightOfKind(this.memory, this.#without) - 1);
  }
}

export function weightOfKind({ kind }: Memory, without: readonly Signal[] = []): number {
  return kind === "recap" && !without.includes("kind") ? RECAP_WEIGHT : 1;
}

/** Best first. Of equals, the newer. */
export function byScore(a: Candidate, b: Candidate): number {
  return b.score - a.score || b.memory.created_at - a.memory.created_at || b.memory.id - a.memory.id;
}
