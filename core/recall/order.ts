/** Rules that settle an order outright, whatever the scores. Each moves a score just far enough. */

import { isMereQuestion } from "../language/question.ts";
import { isStatement } from "../model/memory.ts";
import type { Candidate } from "./candidate.ts";
import type { Floor } from "./floor.ts";
import type { Shortlist } from "./shortlist.ts";

/** The step by which a rule puts one memory ahead of another. */
const STEP = 0.01;
/** How many notes and rules go ahead of captured chat, and how far they may trail the best of them. */
const LEADING_NOTES = 3;
const NOTE_MARGIN = 4;
/** The evidence by which a message on another matter must beat the best note to stay ahead of it. */
const CLEARLY_BETTER = 3;

/**
 * Chat repeats questions word for word and is full of stale guesses, so it often matches better than the note that is
 * right. When notes bear on the query, all rise together until the best few lead. One message may stay ahead of them.
 */
export function putNotesFirst(shortlist: Shortlist, floor: Floor): void {
  const ordered = shortlist.ordered();
  const episodes = ordered.filter(({ memory }) => memory.kind === "episode");
  const notes = ordered.filter(({ memory }) => memory.kind !== "episode");
  if (episodes.length === 0 || !floor.isOnTopic(notes.filter(({ memory }) => isStatement(memory)))) return;

  const leading = notes.slice(0, LEADING_NOTES).filter(({ score }) => score >= notes[0].score - NOTE_MARGIN);
  const [first, second] = episodes;
  const exempt =
    !isMereQuestion(first.memory.content) && leading.every((note) => outweighs(first, note, shortlist, floor));
  const rise = ((exempt ? second : first)?.score ?? 0) + STEP - Math.min(...leading.map(({ score }) => score));
  if (rise > 0) shortlist.raiseNotes(rise);
  if (exempt && first.score < notes[0].score) first.moveTo(notes[0].score + STEP, "aheadOfChat");
}

function outweighs(episode: Candidate, note: Candidate, { corpus }: Shortlist, floor: Floor): boolean {
  // A note on ticket 12 says nothing of ticket 13, however alike they read.
  if (floor.holdsIdentifierBeyond(episode, note)) return true;
  const { vectors, cosines } = corpus.index;
  const areEmbedded = vectors.has(note.slot) && vectors.has(episode.slot);
  return (
    floor.evidence(episode) >= floor.evidence(note) + CLEARLY_BETTER &&
    (!areEmbedded || vectors.cosine(note.slot, vectors.mean([episode.slot])) < cosines.same_matter)
  );
}
