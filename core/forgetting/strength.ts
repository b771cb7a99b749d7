import type { Category, Memory } from "../model/memory.ts";

export const DAY = 86_400_000;

/** Under this strength a memory may fade. */
export const FADE_THRESHOLD = 0.05;

const BASE_RATE: Record<Category, number> = { strategy: 0.1, fact: 0.16, assumption: 0.2, failure: 0.35 };

type Decaying = Pick<Memory, "category" | "importance" | "recall_count">;

/** Decay per day. Importance slows it by up to 80%. */
export function decayRate({ category, importance }: Pick<Memory, "category" | "importance">): number {
  return BASE_RATE[category] * (1 - 0.8 * importance);
}

/** Where the curve starts, before it is capped at 1. Each recall adds a fifth. */
export function peakStrength({ importance, recall_count }: Pick<Memory, "importance" | "recall_count">): number {
  return importance * (1 + 0.2 * recall_count);
}

/** The Ebbinghaus curve, `days` after the last access. */
export function strengthAfter(memory: Decaying, days: number): number {
  return Math.min(1, peakStrength(memory) * Math.exp(-decayRate(memory) * Math.max(0, days)));
}

export function strengthAt(memory: Decaying & Pick<Memory, "last_accessed_at">, now: number): number {
  return strengthAfter(memory, (now - memory.last_accessed_at) / DAY);
}
