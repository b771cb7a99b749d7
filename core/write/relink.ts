import { type Marking, markChanges } from "../changes/mark.ts";
import { linksOf } from "../graph/link.ts";
import type { Edge } from "../model/edge.ts";
import type { Memory } from "../model/memory.ts";
import type { Draft } from "../space/draft.ts";

/** Gives a new text its marks and its edges. Returns the memories that it is in conflict with. */
export function relink(draft: Draft, memory: Memory, vectors: Float32Array[], marking?: Marking): Memory[] {
  const links = linksOf(memory, vectors, draft.loaded.index);
  const conflicts = markChanges(draft, memory, vectors, marking);
  draft.link(memory.id, [...links, ...conflictEdges(memory, conflicts)]);
  return conflicts;
}

/** Only between memories of one visibility, as an edge must not tell of what its reader cannot see. */
export function conflictEdges(memory: Memory, conflicts: readonly Memory[]): Edge[] {
  return conflicts
    .filter(({ visibility }) => visibility === memory.visibility)
    .map(({ id }) => ({ source: memory.id, target: id, kind: "conflict", weight: 1 }));
}
