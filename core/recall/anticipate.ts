import type { Graph } from "../edge.ts";
import { giveWay, pagesOf } from "../queue.ts";
import { bestSlots } from "../search/best.ts";
import { splitPassages } from "../search/passages.ts";
import type { SearchIndex } from "../search/search-index.ts";
import { sentencesOf } from "./sentences.ts";
import type { Survey } from "./survey.ts";

/** The best matches by words are prepared so many at a time, and the first of each round have their links loaded. */
const ROUNDS = 2;
const READ = 40;
const LINKED = 16;
const READ_LENGTH = 600;

/** Fills the caches that the later steps will most likely read, until the embedder is done. It decides nothing. */
export async function anticipate(
  index: SearchIndex,
  graph: Graph,
  { keywords: { whole } }: Survey,
  embedding: Promise<unknown>,
): Promise<void> {
  let isWaiting = true;
  const stop = (): void => {
    isWaiting = false;
  };
  embedding.then(stop, stop);
  const likely = bestSlots(whole, ROUNDS * READ, (slot) => whole[slot] > 0).map((slot) => index.at(slot));
  for (const [round, page] of [...pagesOf(likely, READ)].entries()) {
    for (const { content } of page) splitPassages(content.slice(0, READ_LENGTH)).forEach(sentencesOf);
    await giveWay();
    if (!isWaiting) return;
    await graph.preload?.(likely.slice(round * LINKED, (round + 1) * LINKED).map(({ id }) => id));
    await giveWay();
    if (!isWaiting) return;
  }
}
