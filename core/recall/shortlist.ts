import { byScore, type Candidate } from "./candidate.ts";
import type { CorpusMatch } from "./corpus-match.ts";
import { candidateAt, gatherSlots, namedSpeakers } from "./gather.ts";
import { addTextFeatures } from "./text-features.ts";

/** How many candidates beyond `k` have their text read. */
const SPARE = 30;
/** And how many notes, where chat would crowd them out. */
const SPARE_NOTES = 15;

/** The candidates that are scored in full. */
export class Shortlist {
  readonly corpus: CorpusMatch;
  readonly #speakers: readonly string[];
  readonly #byId: Map<number, Candidate>;
  #rise = 0;

  constructor(corpus: CorpusMatch) {
    const slots = gatherSlots(corpus);
    this.corpus = corpus;
    this.#speakers = namedSpeakers(corpus, slots);
    const pool = slots.map((slot) => candidateAt(corpus, slot, this.#speakers)).sort(byScore);
    const { k } = corpus.request;
    const notes = pool.filter(({ memory }) => memory.kind !== "episode").slice(0, SPARE_NOTES + k);
    const best = [...new Set([...pool.slice(0, SPARE + k), ...notes])];
    addTextFeatures(corpus, best);
    this.#byId = new Map(best.map((candidate) => [candidate.memory.id, candidate]));
  }

  /** Best first. */
  ordered(): Candidate[] {
    return [...this.#byId.values()].sort(byScore);
  }

  /** Best first, and without the chat when a note leads: its echoes of the query would only mislead the next steps. */
  contenders(): Candidate[] {
    const ordered = this.ordered();
    const isChat = ({ memory }: Candidate): boolean => memory.kind === "episode";
    return ordered.length === 0 || isChat(ordered[0]) ? ordered : ordered.filter((candidate) => !isChat(candidate));
  }

  /** Raises all but the episodes, those that join later too. */
  raiseNotes(points: number): void {
    this.#rise += points;
    for (const candidate of this.#byId.values()) raise(candidate, points);
  }

  /** The candidate for a memory, which joins the shortlist if need be. Undefined when the memory is not visible. */
  admit(id: number): Candidate | undefined {
    const slot = this.corpus.visibleSlot(id);
    if (slot === undefined || this.#byId.has(id)) return this.#byId.get(id);
    const candidate = candidateAt(this.corpus, slot, this.#speakers);
    addTextFeatures(this.corpus, [candidate]);
    raise(candidate, this.#rise);
    this.#byId.set(id, candidate);
    return candidate;
  }
}

function raise(candidate: Candidate, points: number): void {
  if (points > 0 && candidate.memory.kind !== "episode") candidate.moveTo(candidate.score + points, "aheadOfChat");
}
