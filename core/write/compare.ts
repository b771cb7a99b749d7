import type { Actor } from "../access/actor.ts";
import { sureChange } from "../language/change.ts";
import { isCurrent, isStatement, type Memory } from "../model/memory.ts";
import type { LoadedSpace } from "../space/loaded-space.ts";

const COMPARED = 8;

export interface Incoming extends Pick<Memory, "content" | "kind" | "project" | "visibility" | "expires_at"> {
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
}

/** Finds what a text surely repeats or replaces. Only those of one project and visibility merge or replace. */
export function compare(loaded: LoadedSpace, actor: Actor, incoming: Incoming, vectors: Float32Array[]): Comparison {
  const result: Comparison = { outdated: [] };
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

  const isRival = (memory: Memory): boolean => isStatement(memory) && isAlongside(memory) && isKnown(memory);
  const near = loaded.index.nearest(vectors[0], isRival, COMPARED, loaded.index.cosines.compared);
  const displaced: Memory[] = [];
  for (const { memory, cosine } of near) {
    const isLater = memory.created_at > (incoming.said_at ?? Infinity);
    const change = isLater
      ? sureChange(incoming.content, memory.content)
      : sureChange(memory.content, incoming.content);
    if (change === "reinforce" && canAbsorb(memory)) return { same: memory, outdated: [] };
    const isSure = change === "replace" || (change === "displace" && cosine >= loaded.index.cosines.switched);
    // What holds only for a time must leave the lasting fact in place.
    if (!isSure || (isLater ? memory : incoming).expires_at !== null) continue;
    if (isLater)
      result.successor = memory.created_at < (result.successor?.created_at ?? Infinity) ? memory : result.successor;
    else if (mayOutdate(actor, memory)) (change === "replace" ? result.outdated : displaced).push(memory);
  }
  // "We switched from Redis" is about one of several uses of Redis, and nothing says which.
  if (displaced.length === 1 && !displaced[0].pinned) result.outdated.push(displaced[0]);
  return result;
}

/** An approved rule gives way only to a person. */
function mayOutdate(actor: Actor, memory: Memory): boolean {
  return actor.mayChange(memory) && (!memory.approved || actor.mayApprove);
}
