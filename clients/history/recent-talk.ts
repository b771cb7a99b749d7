import { isSaid, type Rewound, type Said, type SessionEvent } from "../../core/capture/events.ts";

/** Nobody goes further back than this, and a session of any length must fit in memory. */
const MOST_MESSAGES = 1000;

/** A session's last messages, kept so that a rewind can say which it withdraws. */
export class RecentTalk {
  readonly #said: (Said & { interim?: boolean })[] = [];

  /** Returns the events that it is given. */
  note(events: SessionEvent[]): SessionEvent[] {
    for (const event of events) {
      const last = this.#said.at(-1);
      if (event.type === "call" && last) last.interim = true;
      if (isSaid(event) && this.#said.push({ ...event }) > MOST_MESSAGES) this.#said.shift();
    }
    return events;
  }

  backByTurns(turns: number, at: number): Rewound[] {
    const starts = this.#said.flatMap(({ type }, index) => (type === "prompt" ? [index] : []));
    return turns > 0 ? this.#from(starts.slice(-turns)[0] ?? -1, at) : [];
  }

  /** The message with this id goes too. */
  backTo(id: unknown, at: number): Rewound[] {
    return this.#from(
      this.#said.findIndex((said) => said.id === id),
      at,
    );
  }

  #from(index: number, at: number): Rewound[] {
    return index < 0 ? [] : [{ type: "rewind", withdrawn: this.#said.splice(index), at }];
  }
}

/** A message, unless nothing is left of it. */
export function said(type: Said["type"], text: string | undefined, at: number, id?: string): Said[] {
  return text?.trim() ? [{ type, text: text.trim(), at, id }] : [];
}
