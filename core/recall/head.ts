import { byScore, type Candidate } from "./candidate.ts";
import { candidateAt, gatherSlots, namedSpeakers } from "./gather.ts";
import type { Haystack } from "./haystack.ts";
import { readWording } from "./wording.ts";

/** How many candidates beyond `k` have their text read. */
const SPARE = 30;
/** And how many notes, where chat would crowd them out. */
const SPARE_NOTES = 15;

/** The candidates that are scored in full. */
export class Head {
  readonly haystack: Haystack;
  readonly #speakers: readonly string[];
  readonly #byId: Map<number, Candidate>;
  #rise = 0;

  constructor(haystack: Haystack) {
    const slots = gatherSlots(haystack);
    this.haystack = haystack;
    this.#speakers = namedSpeakers(haystack, slots);
    const pool = slots.map((slot) => candidateAt(haystack, slot, this.#speakers)).sort(byScore);
    const { k } = haystack.request;
    const notes = pool.filter(({ memory }) => memory.kind !== "episode").slice(0, SPARE_NOTES + k);
    const best = [...new Set([...pool.slice(0, SPARE + k), ...notes])];
    readWording(haystack, best);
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

  /** The candidate for a memory, which joins the head if need be. Undefined when the memory is not visible. */
  admit(id: number): Candidate | undefined {
    const slot = this.haystack.visibleSlot(id);
    if (slot === undefined || this.#byId.has(id)) return this.#byId.get(id);
    const candidate = candidateAt(this.haystack, slot, this.#speakers);
    readWording(this.haystack, [candidate]);
    raise(candidate, this.#rise);
    this.#byId.set(id, candidate);
    return candidate;
  }
}

function raise(candidate: Candidate, points: number): void {
  if (points > 0 && candidate.memory.kind !== "episode") candidate.moveTo(candidate.score + points, "kind");
}
