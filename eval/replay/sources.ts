/**
 * What the history itself says, which is all that a replay is judged by. Injected text is traced to its session by runs of
 * words, so that every memory that quotes is scored alike.
 */
import { isSaid } from "../../core/capture/events.ts";
import type { PastSession } from "./past.ts";

const RUN_WORDS = 6;
/** A quotation is this many runs, each of which at most `MOST_HOLDERS` earlier sessions hold. */
const LEAST_RUNS = 2;
const MOST_HOLDERS = 2;
/** A reply shorter than this that leads to a tool call is narration. */
const NARRATION_LENGTH = 200;
/** A file that more sessions edited than both of these relates none of them. */
const HUB = { sessions: 3, share: 0.1 };

function runsOf(text: string): Set<string> {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  return new Set(words.slice(RUN_WORDS - 1).map((_, at) => words.slice(at, at + RUN_WORDS).join(" ")));
}

export function editedIn({ events }: PastSession): Set<string> {
  return new Set(events.flatMap((event) => (event.type === "edit" ? [event.path] : [])));
}

export class Sources {
  readonly #speakers = new Map<string, PastSession[]>();
  /** The runs that were ever said in something else than narration. */
  readonly #substance = new Set<string>();
  /** By file, without the hubs. */
  readonly #editors: Map<string, PastSession[]>;

  constructor(sessions: readonly PastSession[]) {
    const editors = new Map<string, PastSession[]>();
    for (const session of sessions) {
      for (const file of editedIn(session)) editors.set(file, [...(editors.get(file) ?? []), session]);
      session.events.forEach((event, at) => {
        if (!isSaid(event)) return;
        const leadsToCall = event.type === "reply" && session.events[at + 1]?.type === "call";
        for (const run of runsOf(event.text)) {
          const speakers = this.#speakers.get(run) ?? [];
          if (speakers.at(-1) !== session) this.#speakers.set(run, [...speakers, session]);
          if (!leadsToCall || event.text.length >= NARRATION_LENGTH) this.#substance.add(run);
        }
      });
    }
    const most = Math.max(HUB.sessions, HUB.share * sessions.length);
    this.#editors = new Map([...editors].filter(([, all]) => all.length <= most));
  }

  /** The earlier sessions that edited a file which this one did, each with those files. */
  relatedTo(session: PastSession): Map<PastSession, string[]> {
    const related = new Map<PastSession, string[]>();
    for (const file of editedIn(session)) {
      for (const other of before(session, this.#editors.get(file)))
        related.set(other, [...(related.get(other) ?? []), file]);
    }
    return related;
  }

  /** The earlier sessions that a text told to `session` quotes. */
  quotedIn(text: string, session: PastSession): PastSession[] {
    const votes = [...runsOf(text)]
      .map((run) => before(session, this.#speakers.get(run)))
      .flatMap((holders) => (holders.length <= MOST_HOLDERS ? holders : []));
    return [...Map.groupBy(votes, (other) => other)].flatMap(([other, all]) => (all.length >= LEAST_RUNS ? other : []));
  }

  /** Undefined for a line that quotes nobody. */
  isNarration(line: string): boolean | undefined {
    const known = [...runsOf(line)].filter((run) => this.#speakers.has(run));
    return known.length > 0 ? !known.some((run) => this.#substance.has(run)) : undefined;
  }
}

function before(session: PastSession, others: readonly PastSession[] = []): PastSession[] {
  return others.filter(({ events }) => events[0].at < session.events[0].at);
}
