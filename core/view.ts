import { isoTime, isoTimeOrNull } from "./dates.ts";
import type { Memory, Revision } from "./memory.ts";
import { strengthAt } from "./strength.ts";

/** A memory as programs receive it. */
export interface MemoryView extends Omit<Memory, "created_at" | "updated_at" | "valid_to" | "last_accessed_at"> {
  created_at: string;
  updated_at: string;
  valid_to: string | null;
  last_accessed_at: string;
  strength: number;
}

export interface RevisionView {
  content: string;
  written_at: string;
  replaced_at: string;
}

export function rounded(value: number): number {
  return Math.round(value * 10_000) / 10_000;
}

export function viewOf(memory: Memory, now: number): MemoryView {
  return { ...memory, ...timesOf(memory), strength: rounded(strengthAt(memory, now)) };
}

export function timesOf(
  memory: Memory,
): Pick<MemoryView, "created_at" | "updated_at" | "valid_to" | "last_accessed_at"> {
  return {
    created_at: isoTime(memory.created_at),
    updated_at: isoTime(memory.updated_at),
    valid_to: isoTimeOrNull(memory.valid_to),
    last_accessed_at: isoTime(memory.last_accessed_at),
  };
}

export function viewOfRevision({ content, written_at, replaced_at }: Revision): RevisionView {
  return { content, written_at: isoTime(written_at), replaced_at: isoTime(replaced_at) };
}
