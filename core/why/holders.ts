import type { Memory } from "../memory.ts";
import type { Context } from "../operation.ts";
import type { Search } from "../operations/recall.ts";
import { pagesOf } from "../queue.ts";
import { textAt } from "../write/history.ts";

export interface Holders {
  /** Those whose text holds it, as of the recall's date, newest first. */
  readonly holding: Memory[];
  /** Those that hold it only in another version. */
  readonly edited: Memory[];
}

/** The memories that hold a text, in every project and state that the actor may read. */
export async function holdersOf(
  { actor, parts, space }: Context,
  { replica, asOf }: Search,
  holds: (text: string) => boolean,
): Promise<Holders> {
  const readable = [...replica.index.all()].filter((memory) => actor.sees(memory)).sort((a, b) => b.id - a.id);
  const holding = readable.filter((memory) => holds(memory.content));
  if (asOf === undefined && holding.length > 0) return { holding, edited: [] };

  const holders: Holders = { holding: [], edited: [] };
  for (const page of pagesOf(readable, 5000)) {
    const histories = await parts.store.history(
      space.name,
      page.map(({ id }) => id),
    );
    for (const memory of page) {
      const history = histories.get(memory.id) ?? [];
      if (holds(asOf === undefined ? memory.content : textAt(memory, history, asOf))) holders.holding.push(memory);
      else if ([memory, ...history].some(({ content }) => holds(content))) holders.edited.push(memory);
    }
  }
  return holders;
}
