import type { Actor } from "../access/actor.ts";
import { compareFacts } from "../language/change.ts";
import { isCurrent, isStatement, type Memory } from "../model/memory.ts";
import type { LoadedSpace } from "../space/loaded-space.ts";

const COMPARED = 8;

export interface Incoming extends Pick<Memory, "content" | "kind" | "project" | "visibility"> {
  /** Only for a text that is backdated. Any other is the latest word, whatever the clocks say. */
  said_at?: number;
}

/** How a new text stands to what is already known. */
export interface Comparison {
  /** Says the same, so it is reinforced and nothing is added. */
  same?: Memory;
  /** Stop being true now. */
  outdated: Memory[];
  /** Said later than a backdated text, and already took its place. */
  successor?: Memory;
  /** May contradict it. The caller settles these. */
  conflicts: Memory[];
}

/** Compares with the nearest statements that the actor sees. Only those of one project and visibility merge or replace. */
export function compare(loaded: LoadedSpace, actor: Actor, incoming: Incoming, vectors: Float32Array[]): Comparison {
  const result: Comparison = { outdated: [], conflicts: [] };
  if (incoming.kind === "episode") return result;

  const isAlongside = (memory: Memory): boolean =>
    memory.project === incoming.project && memory.visibility === incoming.visibility;
  // A rule does not vanish into a note with the same words; a note may reinforce a rule.
  // Nothing vanishes into a repository's note, which goes with its file.
  const canAbsorb = (memory: Memory): boolean =>
    isAlongside(memory) &&
    memory.origin !== "repository" &&
    (memory.kind === incoming.kind || (incoming.kind === "note" && memory.kind === "rule"));
  const isKnown = (memory: Memory): boolean => isCurrent(memory) && actor.sees(memory);

  result.same = loaded.lookup.byText(incoming.content, (memory) => isKnown(memory) && canAbsorb(memory));
  if (result.same || !isStatement(incoming)) return result;

  const isRelated = (memory: Memory): boolean =>
    isStatement(memory) && (memory.project === incoming.project || memory.project === null) && isKnown(memory);
  const { cosines } = loaded.index;
  for (const { memory, cosine } of loaded.index.nearest(vectors[0], isRelated, COMPARED)) {
    if (cosine < cosines.compared) break;
    const verdict = compareFacts(memory.content, incoming.content, cosine, cosines);
    const isLater = memory.created_at > (incoming.said_at ?? Infinity);
    if (verdict === "reinforce" && canAbsorb(memory)) return { same: memory, outdated: [], conflicts: [] };
    if (
      isLater &&
      isAlongside(memory) &&
      compareFacts(incoming.content, memory.content, cosine, cosines) === "replace"
    ) {
      if (!result.successor || memory.created_at < result.successor.created_at) result.successor = memory;
    } else if (verdict === "replace" && !isLater && isAlongside(memory) && mayOutdate(actor, memory)) {
      result.outdated.push(memory);
    } else if (verdict === "replace" || verdict === "conflict") {
      result.conflicts.push(memory);
    }
  }
  return result;
}

/** An approved rule gives way only to a person. */
function mayOutdate(actor: Actor, memory: Memory): boolean {
  return actor.mayChange(memory) && (!memory.approved || actor.mayApprove);
}
