/** Real cases of each outcome, good and bad. They are spread evenly over the history, and not picked by merit. */
import { quote } from "../../core/capture/digest/quote.ts";
import { isSaid } from "../../core/capture/events.ts";
import { isoTime } from "../../core/dates.ts";
import type { Judged, Opening, Repeat } from "./measures.ts";
import { hasFound } from "./measures.ts";
import type { Telling } from "./moments.ts";
import type { PastSession } from "./past.ts";
import { editedIn } from "./sources.ts";

const SHOWN = 5;
const CAUSE_LENGTH = 300;

export interface Example {
  readonly session: string;
  readonly at: string;
  /** The prompt, or the command and its error. */
  readonly cause: string;
  readonly told: string;
  /** The related session that was quoted, or that should have been. */
  readonly related?: { readonly asked: string; readonly files: readonly string[] };
}

export type Examples = Record<
  "found" | "missed" | "unrelated" | "warned" | "answered" | "unwarned" | "chatter",
  { readonly count: number; readonly shown: readonly Example[] }
>;

export function examplesOf({ openings, repeats, routine }: Judged): Examples {
  const isUnrelated = ({ session, related, quoted }: Opening): boolean =>
    related.size === 0 && quoted.length > 0 && editedIn(session).size > 0;
  return {
    found: spread(openings.filter(hasFound), ofOpening),
    missed: spread(
      openings.filter((opening) => opening.related.size > 0 && !hasFound(opening)),
      ofOpening,
    ),
    unrelated: spread(openings.filter(isUnrelated), ofOpening),
    warned: spread(
      repeats.filter(({ warning }) => warning),
      ofRepeat,
    ),
    answered: spread(
      repeats.filter(({ warning, answer }) => answer && !warning),
      ofRepeat,
    ),
    unwarned: spread(
      repeats.filter(({ warning, answer }) => !warning && !answer),
      ofRepeat,
    ),
    chatter: spread(
      routine.filter(({ told }) => told),
      ofPrompt,
    ),
  };
}

function spread<T>(all: readonly T[], describe: (each: T) => Example): Examples["found"] {
  const length = Math.min(SHOWN, all.length);
  const shown = Array.from({ length }, (_, at) => describe(all[Math.floor(((at + 0.5) * all.length) / length)]));
  return { count: all.length, shown };
}

function askedIn({ events }: PastSession): string {
  return quote(events.filter(isSaid).find(({ text }) => text)?.text ?? "", CAUSE_LENGTH);
}

function ofOpening({ session, prompt, told, related, quoted }: Opening): Example {
  const [best] = [...related].sort(
    ([a, aFiles], [b, bFiles]) =>
      Number(quoted.includes(b)) - Number(quoted.includes(a)) || bFiles.length - aFiles.length,
  );
  return {
    session: session.id,
    at: isoTime(session.events[0].at),
    cause: quote(prompt, CAUSE_LENGTH),
    told,
    related: best && { asked: askedIn(best[0]), files: best[1] },
  };
}

function ofPrompt({ moment: { session, at, prompt = "" }, told }: Telling): Example {
  return { session: session.id, at: isoTime(at), cause: prompt, told };
}

function ofRepeat(repeat: Repeat): Example {
  const { failure } = repeat.moment;
  const cause = `$ ${failure?.command}\n${failure?.error?.line}`;
  return { ...ofPrompt(repeat), cause, told: repeat.warning ?? repeat.answer ?? "" };
}
