import { isDigest, type Memory } from "../model/memory.ts";
import type { Context } from "../operation.ts";
import { readEmbedded } from "../write/embed.ts";
import { rank } from "./rank.ts";

const MOST = 200;

/**
 * Those of the memories that are really about a matter, best first, copies and faded ones included. What is merely
 * related stays out. So do digests, which drop a quotation when its message goes.
 */
export async function memoriesAbout(context: Context, matter: string, among: readonly Memory[]): Promise<Memory[]> {
  const { ports, space, now, timeZone } = context;
  const { index, graph } = await readEmbedded(ports, space);
  const ids = new Set(among.filter((memory) => !isDigest(memory)).map(({ id }) => id));
  const { hits } = await rank(
    { index, graph, embedder: ports.embedder, reranker: ports.reranker },
    { query: matter, k: MOST, visible: ({ id }) => ids.has(id), now, timeZone, fast: true, ranking: "default" },
  );
  return hits.filter(({ match }) => match).map(({ memory }) => memory);
}
