import { isStatement, type Memory } from "../model/memory.ts";
import { concerns } from "../projects/path-match.ts";
import type { Hit, Signals } from "./hit.ts";

/** So many come for their paths alone, when better matches would otherwise crowd them out. */
const MOST = 3;
const PATH = /[\w.@-]*\/[\w./@-]*\w\/?|\b[\w-]+\.[a-z]\w{0,5}\b/g;

/**
 * Adds the notes and rules about the file being worked on, or about one that the query names. They come after the best
 * real matches, and ahead of the rest.
 */
export function withNotesOnPaths(
  hits: readonly Hit[],
  candidates: () => Memory[],
  asked: { query: string; currentPath?: string },
): Hit[] {
  const named = asked.query.slice(0, 1000).match(PATH) ?? [];
  const files = [...(asked.currentPath ? [asked.currentPath] : []), ...named];
  const isAbout = (memory: Memory): boolean =>
    files.some((file) => concerns(memory, file)) ||
    named.some((name) => memory.context_paths.some((path) => path.endsWith(`/${name}`)));
  const notes =
    files.length === 0
      ? []
      : candidates().filter((memory) => isStatement(memory) && memory.state === "active" && isAbout(memory));
  const at = Math.min(MOST - 1, hits.findLastIndex(({ match }) => match) + 1);
  const added = notes
    .filter((memory) => !hits.slice(0, at).some((hit) => hit.memory === memory))
    .sort((a, b) => b.importance - a.importance || b.id - a.id)
    .slice(0, MOST);
  const score = (hits[at] ?? hits[at - 1])?.score ?? 0;
  const unmatched = { similarity: 0, bm25: 0, passage: 0, via_graph: false, match: false, dropped: null };
  const lifted = (memory: Memory): Hit => {
    const hit = hits.find((each) => each.memory === memory) ?? { memory, ...unmatched, score: 0, signals: {} };
    const signals: Signals = hit.signals;
    return { ...hit, score, signals: { ...signals, path: (signals.path ?? 0) + score - hit.score } };
  };
  return hits.filter(({ memory }) => !added.includes(memory)).toSpliced(at, 0, ...added.map(lifted));
}
