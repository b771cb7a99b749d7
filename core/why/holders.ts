import type { Memory } from "../model/memory.ts";
import type { Context } from "../operation.ts";
import type { Search } from "../operations/recall.ts";
import { idsThatHeld, textsAt } from "../write/history.ts";

export interface Holders {
  /** Those whose text holds it, as of the recall's date, newest first. */
  readonly holding: Memory[];
  /** Those that hold it only in another version. */
  readonly edited: Memory[];
}

/** The memories that hold a text, in every project and state that the actor may read. */
export async function holdersOf(
  { actor, ports, space }: Context,
  { loaded, asOf }: Search,
  holds: (text: string) => boolean,
): Promise<Holders> {
  const readable = [...loaded.index.all()].filter((memory) => actor.sees(memory)).sort((a, b) => b.id - a.id);
  const holding = readable.filter((memory) => holds(memory.content));
  if (asOf === undefined && holding.length > 0) return { holding, edited: [] };

  const { store } = ports;
  const then = asOf === undefined ? undefined : await textsAt(store, space.name, "all", asOf);
  const once = await idsThatHeld(store, space.name, holds);
  const isHolding = (memory: Memory): boolean => holds(then?.get(memory.id) ?? memory.content);
  return {
    holding: readable.filter(isHolding),
    edited: readable.filter((memory) => !isHolding(memory) && (once.has(memory.id) || holds(memory.content))),
  };
}
