import type { Graph } from "../edge.ts";
import { bestSlots } from "../search/best.ts";
import type { SearchIndex } from "../search/search-index.ts";
import { termsOf } from "../search/terms.ts";
import type { Survey } from "./survey.ts";

/** How many of the best matches by words have their links loaded, and how many have their words stemmed. */
const LINKED = 16;
const STEMMED = 40;
const STEMMED_LENGTH = 600;

/** Fills the caches that the later steps will most likely read, in the time that the embedder takes. It decides nothing. */
export async function anticipate(index: SearchIndex, graph: Graph, { keywords: { whole } }: Survey): Promise<void> {
  const likely = bestSlots(whole, STEMMED, (slot) => whole[slot] > 0).map((slot) => index.at(slot));
  for (const { content } of likely) termsOf(content.slice(0, STEMMED_LENGTH));
  await graph.preload?.(likely.slice(0, LINKED).map(({ id }) => id));
}
