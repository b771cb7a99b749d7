import { comparable } from "../hashes.ts";
import { sureChange } from "../language/change.ts";
import { dot } from "../search/vector-index.ts";
import type { Candidate } from "./candidate.ts";
import type { CorpusMatch } from "./corpus-match.ts";
import type { Floor } from "./floor.ts";
import type { Hit, Signals } from "./hit.ts";

/** The raw score that is shown as 0.5. */
const HALFWAY = 5;
/** The points that a link must have added to vouch for a memory that is not relevant by itself. */
const LEAST_LINK = 1;
/** A faded memory that trails the leader by more than this is not clearly the best. */
const FADED_MARGIN = 1;
/** Unasked, a memory that is no real match must be this near the leader: a clear answer comes alone. */
const AUTOMATIC_MARGIN = 3;

/** Turns candidates, best first, into hits: says which are dropped and why, and stops at `k` that are not. */
export function selectHits(corpus: CorpusMatch, floor: Floor, ordered: readonly Candidate[], onTopic: boolean): Hit[] {
  const { automatic, k } = corpus.request;
  const hits: Hit[] = [];
  const kept: Candidate[] = [];
  for (const candidate of ordered) {
    const { memory, slot, source, features } = candidate;
    if (kept.length === k) break;
    if (corpus.visibleSlot(memory.id) === undefined) continue;
    const relevant = onTopic && floor.passes(candidate) && !floor.isPadding(candidate, ordered[0]);
    const isLifted = features.link === undefined || (candidate.shares().graph ?? 0) >= LEAST_LINK;
    const linked = source !== undefined && isLifted && floor.passes(source);
    const match = onTopic && floor.isMatch(candidate);
    const trails = automatic && !match && ordered[0].score - candidate.score > AUTOMATIC_MARGIN;

    let dropped: Hit["dropped"] = null;
    if (trails || (!relevant && !(onTopic && linked))) dropped = "floor";
    else if (memory.state === "faded" && (automatic || !isClearlyBest(candidate, kept))) dropped = "faded";
    else if (kept.some((better) => isCopy(corpus, candidate, better))) dropped = "copy";
    else kept.push(candidate);

    const words = corpus.words(slot);
    hits.push({
      memory,
      ...shown(candidate),
      similarity: corpus.similarity(slot),
      bm25: words / (1 + words),
      passage: candidate.passage.position,
      via_graph: linked && !match,
      match,
      dropped,
    });
  }
  return hits;
}

function isClearlyBest({ score }: Candidate, better: readonly Candidate[]): boolean {
  return better.every((other) => other.memory.state === "faded" && other.score - score <= FADED_MARGIN);
}

/** Cosine alone would take "ticket 12" for "ticket 13", so the words decide. */
function isCopy(corpus: CorpusMatch, candidate: Candidate, better: Candidate): boolean {
  const { cosines, vectors } = corpus.index;
  if (candidate.memory.speaker !== better.memory.speaker) return false;
  if (comparable(candidate.memory.content) === comparable(better.memory.content)) return true;
  if (!vectors.has(candidate.slot) || !vectors.has(better.slot)) return false;
  if (Math.abs(corpus.similarity(candidate.slot) - corpus.similarity(better.slot)) > 2 * (1 - cosines.copy))
    return false;
  const [one, other] = [candidate, better].map(({ slot }) => vectors.mean([slot]));
  const cosine = dot(one, other);
  return cosine >= cosines.copy && sureChange(better.memory.content, candidate.memory.content) === "reinforce";
}

/** Scales the score, and each share with it, to under 1. The order stays. */
function shown(candidate: Candidate): { score: number; signals: Signals } {
  const scale = 1 / (HALFWAY + Math.abs(candidate.score));
  const shares = Object.entries(candidate.shares()).map(([signal, share]) => [signal, share * scale]);
  return { score: candidate.score * scale, signals: Object.fromEntries(shares) };
}
