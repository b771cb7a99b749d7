import type { Actor } from "../access/actor.ts";
import { isoTime, isoTimeOrNull } from "../dates.ts";
import type { Marked } from "../model/mark.ts";
import { isCurrent, isDigest, type Memory } from "../model/memory.ts";
import { inScope, type Scope } from "../projects/scope.ts";
import { estimateTokens } from "../recall/pack.ts";
import { frameMemories } from "./frame.ts";

/** Why a hook tells a memory. */
export const REASONS = {
  rule: "a rule",
  pinned: "pinned",
  important: "important",
  lesson: "a lesson from several sessions",
  handoff: "where this branch was left",
  related: "a related session",
  answer: "it bears on the prompt",
  turn: "part of a turn that bears on the prompt",
  update: "it changes a memory that was told",
  file: "about the file that was opened",
  error: "the same error came before",
} as const;
export type Reason = keyof typeof REASONS;

/** A memory, or the part of it that there is room for. */
export interface Piece {
  readonly memory: Memory;
  readonly reason: Reason;
  readonly excerpt?: string;
  /** The excerpt is merely the memory's start, not the part that a prompt matched. */
  readonly isPreview?: boolean;
  /** For its label. Without it, the model could not tell why it is told this. */
  readonly remark?: string;
  /** What may make it stale. */
  readonly marks?: Marked;
}

/** Whether a hook may tell a memory at all. */
export function tellable(actor: Actor, scope: Scope): (memory: Memory) => boolean {
  return (memory) => isCurrent(memory) && !memory.muted && inScope(scope, memory) && actor.sees(memory);
}

/** The memory whole, or its start if it is longer than `length` characters. */
export function preview(memory: Memory, reason: Reason, length: number): Piece {
  if (memory.content.length <= length) return { memory, reason };
  return { memory, reason, excerpt: `${memory.content.slice(0, length).toWellFormed()}…`, isPreview: true };
}

export function framePieces(pieces: readonly Piece[], timeZone: string): string {
  return frameMemories(
    pieces.map(({ memory, excerpt, remark, marks }) => ({
      ...memory,
      remark,
      ...marks,
      expires_at: isoTimeOrNull(memory.expires_at),
      created_at: isoTime(memory.created_at),
      // A person approved the whole text. A part of it may say something else.
      ...(excerpt !== undefined && { content: isDigest(memory) ? excerpt : `${excerpt} [clipped]`, approved: false }),
    })),
    timeZone,
  );
}

/**
 * Adds to `taken` each piece, or group of pieces, that still fits in `tokens`, counted as the model will get them: frame
 * and labels too. A group goes in whole or not at all.
 */
export function fitting(
  pieces: readonly (Piece | readonly Piece[])[],
  tokens: number,
  taken: readonly Piece[] = [],
): Piece[] {
  const kept = [...taken];
  for (const group of pieces) {
    const fresh = [group].flat().filter(({ memory }) => !kept.some((piece) => piece.memory.id === memory.id));
    // A date is as long in every zone.
    if (estimateTokens(framePieces([...kept, ...fresh], "UTC")) <= tokens) kept.push(...fresh);
  }
  return kept;
}
