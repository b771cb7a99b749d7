/**
 * Memories that wait for their vectors: those of a background import, and all of a store that has moved to another model.
 * Until they get them they are found by their words.
 */
import { markChanges } from "../changes/mark.ts";
import { linksOf } from "../graph/link.ts";
import { isStatement, type Memory } from "../model/memory.ts";
import type { Ports } from "../ports/ports.ts";
import { passagesOf } from "../search/passages.ts";
import type { LoadedSpace } from "../space/loaded-space.ts";
import type { Space } from "../space/space.ts";
import { conflictEdges } from "./relink.ts";

/** So few take under a second, which is better waited for than answered without. */
const WORTH_WAITING_FOR = { memories: 50, characters: 20_000 };

/** In the order in which they are wanted: what is pinned or approved, then notes and rules, and the newest of each first. */
export function waitingIn({ index, unembedded }: LoadedSpace): Memory[] {
  const urgency = (memory: Memory): number => (memory.pinned || memory.approved ? 2 : Number(isStatement(memory)));
  return [...unembedded]
    .flatMap((id) => index.get(id) ?? [])
    .sort((a, b) => urgency(b) - urgency(a) || b.created_at - a.created_at || b.id - a.id);
}

/** One list of vectors for each memory. */
export async function vectorsFor(
  { embedder }: Pick<Ports, "embedder">,
  memories: readonly Pick<Memory, "content" | "speaker" | "kind">[],
): Promise<Float32Array[][]> {
  const passages = memories.map(passagesOf);
  const vectors = passages.length === 0 ? [] : await embedder.embed(passages.flat(), { bulk: true });
  return passages.map(({ length }) => vectors.splice(0, length));
}

/** Gives vectors to those of the memories that still wait, their marks, and to notes their links to similar ones. */
export async function embedWaiting(ports: Ports, space: Space, memories: readonly Memory[]): Promise<void> {
  if (memories.length === 0) return;
  const vectors = await vectorsFor(ports, memories);
  await space.write(async (draft) => {
    const { index, unembedded } = draft.loaded;
    const ids = memories.map(({ id }) => id);
    const edges = Map.groupBy(await ports.store.edgesFrom(space.name, ids), (edge) => edge.source);
    for (const [at, { id, content }] of memories.entries()) {
      const memory = index.get(id);
      if (memory?.content !== content || !unembedded.has(id)) continue;
      draft.put(memory, vectors[at]);
      const own = edges.get(id) ?? [];
      const isLinked = !isStatement(memory) || own.some(({ kind }) => kind === "similar");
      const similar = isLinked ? [] : linksOf(memory, vectors[at], index).filter(({ kind }) => kind === "similar");
      const conflicts = conflictEdges(memory, markChanges(draft, memory, vectors[at]));
      if (!isLinked || conflicts.length > 0) draft.link(id, [...similar, ...own, ...conflicts]);
    }
  });
}

/** The space, with every memory embedded unless that would keep the caller waiting. */
export async function readEmbedded(ports: Ports, space: Space): Promise<LoadedSpace> {
  const loaded = await space.read();
  if (loaded.unembedded.size === 0 || loaded.unembedded.size > WORTH_WAITING_FOR.memories) return loaded;
  const waiting = waitingIn(loaded);
  if (waiting.reduce((sum, { content }) => sum + content.length, 0) > WORTH_WAITING_FOR.characters) return loaded;
  await embedWaiting(ports, space, waiting);
  return space.read();
}
