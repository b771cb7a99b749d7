import type { Memory } from "../model/memory.ts";
import type { Draft } from "../space/draft.ts";

/** Makes `old` history. Its successor inherits the pin and the greater importance, or the fact could fade for having changed. */
export function supersede(
  draft: Draft,
  old: Memory,
  successor: Memory,
  { at, now }: { at: number; now: number },
): { old: Memory; successor: Memory } {
  const ended = { state: "superseded", superseded_by: successor.id, valid_to: Math.max(at, old.created_at) } as const;
  const inherited = {
    pinned: successor.pinned || old.pinned,
    importance: Math.max(successor.importance, old.importance),
  };
  return { old: draft.edit(old, ended, now), successor: draft.edit(successor, inherited, now) };
}
