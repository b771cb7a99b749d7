/** Scores what a memory told over a whole history. docs/proving-it.md defines each measure. */
import { failureKeysOf } from "../../core/capture/lessons/lesson-keys.ts";
import type { Telling } from "./moments.ts";
import type { PastSession } from "./past.ts";
import { editedIn, type Sources } from "./sources.ts";

const ROUTINE_WORDS = 3;
const CHARACTERS_PER_TOKEN = 4;
/** A shorter error line, such as "FAIL", is found in much text that does not tell of it. */
const SHORTEST_ERROR = 16;

/** Shares are in percent, and null where there was nothing to count. */
export interface Measures {
  readonly related_found: number | null;
  readonly related_precision: number | null;
  readonly routine_silent: number | null;
  readonly narration: number | null;
  readonly tokens_per_session: number;
  /** Of the repeated failures, those whose error the session had been told of before it ran into it. */
  readonly failures_warned: number;
  /** Of the others, those where it was told of the earlier time at once. */
  readonly failures_answered: number;
  /** What the lines that told of those errors cost, over the whole history. */
  readonly lesson_tokens: number;
}

/** What a session was told at its start and its first prompt. */
export interface Opening {
  readonly session: PastSession;
  readonly prompt: string;
  readonly told: string;
  readonly related: Map<PastSession, string[]>;
  readonly quoted: readonly PastSession[];
}

/** The first time in a session that a command met an error which it had met in an earlier one. */
export interface Repeat extends Telling {
  /** The line that told of the error, before it or right after. */
  readonly warning?: string;
  readonly answer?: string;
}

export interface Judged {
  readonly measures: Measures;
  readonly openings: readonly Opening[];
  readonly routine: readonly Telling[];
  readonly repeats: readonly Repeat[];
}

const shareOf = (all: readonly boolean[]): number | null =>
  all.length > 0 ? Math.round((1000 * all.filter(Boolean).length) / all.length) / 10 : null;

const tokensOf = (texts: readonly string[]): number =>
  Math.floor(texts.reduce((sum, { length }) => sum + length, 0) / CHARACTERS_PER_TOKEN);

export function judge(tellings: readonly Telling[], sources: Sources): Judged {
  const sessions = [...Map.groupBy(tellings, ({ moment }) => moment.session)];
  const promptsOf = (own: readonly Telling[]): Telling[] => own.filter(({ moment }) => moment.event === "prompt");
  const openings = sessions.map(([session, own]): Opening => {
    const [first] = promptsOf(own);
    const told = [own[0].told, first.told].filter(Boolean).join("\n");
    const prompt = first.moment.prompt ?? "";
    return { session, prompt, told, related: sources.relatedTo(session), quoted: sources.quotedIn(told, session) };
  });
  const routine = sessions
    .flatMap(([, own]) => promptsOf(own).slice(1))
    .filter(({ moment: { prompt } }) => prompt && prompt.split(/\s+/, ROUTINE_WORDS + 1).length <= ROUTINE_WORDS);
  const lines = tellings.flatMap(({ told }) => (told ? told.split("\n") : []));
  const repeats = repeatsIn(tellings);
  const errors = [...new Set(tellings.flatMap(({ moment }) => moment.failure?.error?.line || []))].filter(
    ({ length }) => length >= SHORTEST_ERROR,
  );
  const measures = {
    related_found: shareOf(openings.filter(({ related }) => related.size > 0).map(hasFound)),
    related_precision: shareOf(
      openings
        .filter(({ session }) => editedIn(session).size > 0)
        .flatMap(({ quoted, related }) => quoted.map((other) => related.has(other))),
    ),
    routine_silent: shareOf(routine.map(({ told }) => told === "")),
    narration: shareOf(lines.flatMap((line) => sources.isNarration(line) ?? [])),
    tokens_per_session: Math.floor(tokensOf(tellings.map(({ told }) => told)) / sessions.length),
    failures_warned: repeats.filter(({ warning }) => warning).length,
    failures_answered: repeats.filter(({ warning, answer }) => answer && !warning).length,
    lesson_tokens: tokensOf(lines.filter((line) => errors.some((error) => line.includes(error)))),
  };
  return { measures, openings, routine, repeats };
}

export function hasFound({ quoted, related }: Opening): boolean {
  return quoted.some((other) => related.has(other));
}

function repeatsIn(tellings: readonly Telling[]): Repeat[] {
  const met = new Map<string, { session: PastSession; line: string }[]>();
  const heard = new Map<PastSession, string[]>();
  return tellings.flatMap((telling) => {
    const { session, failure } = telling.moment;
    const [earlier, now] = [heard.get(session) ?? [], telling.told.split("\n")];
    if (telling.told) heard.set(session, [...earlier, ...now]);
    const keys = failure ? failureKeysOf(failure) : [];
    const times = keys.flatMap((key) => met.get(key) ?? []);
    if (!failure?.error || times.some((time) => time.session === session)) return [];
    for (const key of keys) met.set(key, [...(met.get(key) ?? []), { session, line: failure.error.line }]);
    const tellsOfIt = (line: string): boolean => times.some((time) => line.includes(time.line));
    return times.length > 0 ? [{ ...telling, warning: earlier.find(tellsOfIt), answer: now.find(tellsOfIt) }] : [];
  });
}
