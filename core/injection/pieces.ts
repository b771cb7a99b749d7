import { isoTime } from "../dates.ts";
import type { Memory } from "../model/memory.ts";
import { estimateTokens } from "../recall/pack.ts";
import { frameMemories } from "./frame.ts";

/** A memory, or the part of it that there is room for. */
export interface Piece {
  readonly memory: Memory;
  readonly excerpt?: string;
  /** The excerpt is merely the memory's start, not the part that a prompt matched. */
  readonly isPreview?: boolean;
}

export function framePieces(pieces: readonly Piece[], timeZone: string): string {
  return frameMemories(
    pieces.map(({ memory, excerpt }) => ({
      ...memory,
      created_at: isoTime(memory.created_at),
      // A person approved the whole text. A part of it may say something else.
      ...(excerpt !== undefined && { content: `${excerpt} [clipped]`, approved: false }),
    })),
    timeZone,
  );
}

/** Adds to `taken` each piece that still fits in `tokens`, counted as the model will get them: frame and labels too. */
export function fitting(pieces: readonly Piece[], tokens: number, taken: readonly Piece[] = []): Piece[] {
  const kept = [...taken];
  for (const piece of pieces) {
    // A date is equally long in every zone.
    if (estimateTokens(framePieces([...kept, piece], "UTC")) <= tokens) kept.push(piece);
  }
  return kept;
}
