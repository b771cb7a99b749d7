import type { Memory, Revision } from "../memory.ts";
import { mergeHistories, retire } from "../write/history.ts";

/** One machine's version of a memory. */
export interface Version {
  memory: Memory;
  history: readonly Revision[];
}

/**
 * Joins two versions of one memory. The later change wins and the other text becomes history. Use adds up from both.
 * The result does not depend on which side is local, but for the id, so two stores that exchange snapshots converge.
 */
export function mergeVersions(local: Version, incoming: Version): Version {
  const [winner, loser] = isLater(incoming.memory, local.memory) ? [incoming, local] : [local, incoming];
  const { content, updated_at } = winner.memory;
  const isKept = loser.memory.content === content || winner.history.some((old) => old.content === loser.memory.content);
  const lost = isKept ? [] : [retire(loser.memory, loser.history, updated_at)];

  const sameText = [winner.memory, loser.memory].filter((memory) => memory.content === content);
  const last_accessed_at = Math.max(winner.memory.last_accessed_at, loser.memory.last_accessed_at);
  const memory: Memory = {
    ...winner.memory,
    id: local.memory.id,
    uid: local.memory.uid,
    // A snapshot that is not trusted arrives without these, which must not take them from the same text.
    approved: sameText.some((version) => version.approved),
    origin: sameText.some((version) => version.origin === "person") ? "person" : winner.memory.origin,
    last_accessed_at,
    recall_count: Math.max(winner.memory.recall_count, loser.memory.recall_count),
    state: stateOf(winner.memory, loser.memory),
  };
  return { memory, history: mergeHistories(winner.history, loser.history, lost) };
}

function isLater(a: Memory, b: Memory): boolean {
  return a.updated_at === b.updated_at ? tieBreaker(a) > tieBreaker(b) : a.updated_at > b.updated_at;
}

function tieBreaker({ content, state, pinned, importance, category, kind }: Memory): string {
  return JSON.stringify([state === "faded" ? "active" : state, content, pinned, importance, category, kind]);
}

/** Fading is nobody's choice: it holds unless the other side used the memory since. */
function stateOf(winner: Memory, loser: Memory): Memory["state"] {
  const faded = [winner, loser].find((memory) => memory.state === "faded");
  const active = [winner, loser].find((memory) => memory.state === "active");
  if (!faded || !active) return winner.state;
  return active.last_accessed_at > faded.last_accessed_at || active.updated_at > faded.updated_at ? "active" : "faded";
}
