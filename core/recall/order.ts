import type { Graph } from "../edge.ts";
import { NEIGHBOURS_READ } from "../graph/walk.ts";
import { isStatement, type Memory } from "../memory.ts";
import { dot } from "../search/vector-index.ts";
import type { Head } from "./head.ts";

/** The step by which a rule puts one memory ahead of another. */
const STEP = 0.01;
/** A message at least this close to a note is on the same matter. */
const SAME_MATTER = 0.55;
/** How far down the order a note is looked for. */
const NOTES_CONSIDERED = 5;

/** Until somebody settles a conflict, the newer memory ranks just ahead of the older. */
export async function putNewerFirst(head: Head, graph: Graph): Promise<void> {
  const best = head.ordered().slice(0, head.haystack.request.k);
  const statements = best.filter(({ memory }) => isStatement(memory));
  if (statements.length === 0) return;
  const links = await graph.neighbours(
    statements.map(({ memory }) => memory.id),
    NEIGHBOURS_READ,
  );
  // Oldest first, so that a chain of changes ends with the latest on top.
  for (const older of statements.sort((a, b) => byAge(a.memory, b.memory))) {
    for (const { id, kind } of links.get(older.memory.id) ?? []) {
      const newer = kind === "conflict" ? head.admit(id) : undefined;
      if (!newer || byAge(older.memory, newer.memory) > 0 || newer.score > older.score) continue;
      newer.moveTo(older.score + STEP, "newer");
      newer.source ??= older;
    }
  }
}

/** What was said in passing ranks behind the note or rule on the same matter, which somebody chose to keep. */
export function putNotesFirst(head: Head): void {
  const { index } = head.haystack;
  const ordered = head.ordered();
  const notes = ordered.filter(({ memory }) => isStatement(memory) && memory.state !== "faded");
  for (const note of notes.slice(0, NOTES_CONSIDERED)) {
    const ahead = ordered.filter(({ memory, score }) => memory.kind === "episode" && score >= note.score);
    if (ahead.length === 0) continue;
    const vectors = index.vectors.vectorsOf(note.slot).slice(0, 4);
    const rival = ahead.find(({ slot }) =>
      index.vectors.vectorsOf(slot).some((said) => vectors.some((kept) => dot(said, kept) >= SAME_MATTER)),
    );
    if (rival) note.moveTo(rival.score + STEP, "kind");
  }
}

function byAge(a: Memory, b: Memory): number {
  return a.created_at - b.created_at || a.id - b.id;
}
