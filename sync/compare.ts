/** Finds what the store has that no file in the folder holds, and which of the files' pieces are no longer needed. */
import { isDigest } from "../core/model/memory.ts";
import { giveWay, pagesOf } from "../core/queue.ts";
import { byAge, type Held } from "./ledger.ts";
import { type Item, itemsOf } from "./local.ts";
import { MEMORY, type Piece, piecesIn, revisionPiece } from "./pieces.ts";
import type { Round } from "./round.ts";

const PAGE = 200;

/** The parts to write, by subject. */
export type Wanted = Map<string, Set<string>>;

export function want(wanted: Wanted, { subject, part }: Pick<Piece, "subject" | "part">): void {
  wanted.set(subject, (wanted.get(subject) ?? new Set<string>()).add(part));
}

/** Without `withDetails`, a piece that differs only in its detail is put off. */
export async function compare(round: Round, withDetails: boolean): Promise<Wanted> {
  const { ledger, signal } = round;
  const wanted: Wanted = new Map();
  for (const subjects of pagesOf(ledger.unsettled(withDetails), PAGE)) {
    signal.throwIfAborted();
    const items = await itemsOf(round, subjects, false);
    ledger.atomically(() => {
      for (const item of items) compareItem(round, item, withDetails, wanted);
    });
    await giveWay();
  }
  return wanted;
}

function compareItem(round: Round, item: Item, withDetails: boolean, wanted: Wanted): void {
  const { ledger, membership } = round;
  const { subject, records, memory, revisions, withdrawn } = item;
  const held = Map.groupBy(ledger.held(subject), ({ part }) => part);
  const stated = piecesIn(memory ? records : [...records, ...item.project]);
  // A digest that has lost its last message is let go, and its tombstone does not say what it was.
  const mayQuote = memory ? isDigest(memory) : records[0]?.type === "tombstone";
  for (const { file, digest } of held.get(MEMORY) ?? held.get("project") ?? []) {
    if (withdrawn) ledger.update(ledger.file(file), { [withdrawn]: true });
    else if (mayQuote && digest !== stated[0].digest) ledger.update(ledger.file(file), { holds_old_digest: true });
  }
  // These name no project, so they may be a kept-out one's, unless the folder knows their subject already.
  const isUnplaced = records[0]?.type === "tombstone" || records[0]?.type === "opt-out";
  if (isUnplaced && held.size === 0 && membership.excluded.length > 0) {
    ledger.settle(subject);
    return;
  }

  let isPostponed = false;
  for (const piece of [...stated, ...revisions.map((entry) => revisionPiece(memory?.uid, entry))]) {
    const same = (held.get(piece.part) ?? []).filter(({ digest }) => digest === piece.digest);
    const exact = same.filter(({ detail }) => detail === piece.detail);
    const keeper = latest(round, exact.length > 0 || withDetails ? exact : same);
    if (!keeper?.needed) ledger.rely(piece, keeper?.file ?? null);
    if (!keeper) want(wanted, piece);
    isPostponed ||= exact.length === 0;
    held.delete(piece.part);
  }
  for (const part of held.keys()) ledger.rely({ subject, part }, null);
  if (wanted.has(subject)) return;
  if (isPostponed) ledger.postpone(subject);
  else ledger.settle(subject);
}

/** Every device picks the same one, so two never drop a piece each because the other has it. */
function latest({ ledger }: Round, copies: readonly Held[]): Held | undefined {
  return copies.toSorted((one, other) => byAge(ledger.file(one.file), ledger.file(other.file))).at(-1);
}
