import { createHash } from "node:crypto";
import type { Kind } from "../../core/model/memory.ts";
import type { MemoryRecord } from "../../core/model/records.ts";
import { Random } from "./random.ts";

/** When the questions are asked. Every record is from the year before. */
export const ASKED_AT = "2026-06-01T09:00:00.000Z";

export const DAY = 86_400_000;
export const LATEST = Date.parse(ASKED_AT) - DAY;
export const EARLIEST = Date.parse(ASKED_AT) - 365 * DAY;

export type CodingRecord = MemoryRecord & { ref: string; kind: Kind; created_at: string };

export type Split = "tune" | "held-out";

export function splitAt(position: number): Split {
  return position % 2 === 0 ? "tune" : "held-out";
}

/** A name that tells nothing of how its record was made, or whether it is an answer. */
export function refOf(key: string): string {
  return createHash("sha256").update(key).digest("hex").slice(0, 12);
}

/** Ref and date follow from the text alone, so written and generated records cannot be told apart by either. */
export function recordOf(kind: Kind, content: string): CodingRecord {
  // The first month is left to chat, so that every note can have older talk about it.
  const time = new Random(content).between(EARLIEST + 30 * DAY, LATEST);
  return { ref: refOf(content), kind, content, created_at: new Date(time).toISOString() };
}

export function oldestFirst(records: readonly CodingRecord[]): CodingRecord[] {
  return records.toSorted((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at));
}
