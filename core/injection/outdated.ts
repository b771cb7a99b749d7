/** The last step of whatever a hook tells: nothing stale goes out unmarked, or without its update ahead of it. */
import { Updates } from "../changes/updates.ts";
import { isStatement, type Memory } from "../model/memory.ts";
import type { Context } from "../operation.ts";
import { missingPathsOf } from "../projects/missing-paths.ts";
import { scopeHere } from "../projects/scope.ts";
import { fitting, type Piece } from "./pieces.ts";
import { currentSession, wasShown } from "./session.ts";
import { quoted } from "./turns.ts";

const UPDATE_LENGTH = 400;

/** A piece and its update go into `tokens` together or not at all. An update that the model has, or that is muted, is only named. */
export async function withMarks(
  context: Context,
  listener: string,
  pieces: readonly Piece[],
  tokens: number,
): Promise<readonly Piece[]> {
  const { index, catalog } = await context.space.read();
  const updates = new Updates(context, index, scopeHere(catalog, context.caller));
  const missing = await missingPathsOf(context, catalog, pieces.map(({ memory }) => memory).filter(isStatement));
  if (!pieces.some(({ memory }) => updates.of(memory) || missing.get(memory.id)?.missing_paths.length)) return pieces;

  const session = await currentSession(context, listener);
  const isNews = (update: Memory): boolean => !update.muted && !wasShown(session, update);
  const pieceOf = (update: Memory): Piece =>
    pieces.find(({ memory }) => memory.id === update.id) ?? quoted(update, UPDATE_LENGTH, "update");
  const marked = (piece: Piece): Piece => ({
    ...piece,
    marks: { ...(updates.of(piece.memory) && updates.markOn(piece.memory)), ...missing.get(piece.memory.id) },
  });
  return fitting(
    pieces.map((piece) => [...updates.ahead(piece.memory).filter(isNews).map(pieceOf), piece].map(marked)),
    tokens,
  );
}
