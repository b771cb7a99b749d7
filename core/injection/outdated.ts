import type { Updates } from "../changes/updates.ts";
import type { Memory } from "../model/memory.ts";
import { fitting, type Piece } from "./pieces.ts";
import { quoted } from "./turns.ts";

const UPDATE_LENGTH = 400;

/**
 * Marks each piece that is outdated, and puts its update ahead of it. The two go in together or not at all.
 * `isNews` says whether an update is to be told: the model may have it already, or a person may have muted it.
 */
export function withUpdates(
  pieces: readonly Piece[],
  updates: Updates,
  isNews: (update: Memory) => boolean,
  tokens: number,
): Piece[] {
  const pieceOf = (update: Memory): Piece =>
    pieces.find(({ memory }) => memory.id === update.id) ?? quoted(update, UPDATE_LENGTH, "update");
  const groups = pieces.map((piece) =>
    [...updates.ahead(piece.memory).filter(isNews).map(pieceOf), piece].map((each) => ({
      ...each,
      update: updates.of(each.memory),
    })),
  );
  return fitting(groups, tokens);
}
