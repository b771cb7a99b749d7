import { linksOf } from "../graph/link.ts";
import type { Edge } from "../model/edge.ts";
import type { Memory } from "../model/memory.ts";
import type { Draft } from "../space/draft.ts";

/** Gives a new text its edges. `conflicts` are marked, so that recall can rank the newer side first. */
export function relink(draft: Draft, memory: Memory, vectors: Float32Array[], conflicts: readonly Memory[] = []): void {
  const marked = conflicts.map(({ id }): Edge => ({ source: memory.id, target: id, kind: "conflict", weight: 1 }));
  draft.link(memory.id, [...linksOf(memory, vectors, draft.loaded.index), ...marked]);
}
