/** What the terminal and the page both say of a replay. */
import { dayOf } from "../../core/dates.ts";
import { localTimeZone } from "../../platform/process.ts";
import type { Measures } from "./measures.ts";
import type { ReplayReport } from "./replay.ts";

export const COLUMNS = ["memory", "Latest session", "Keyword search"];

const count = (number: number): string => number.toLocaleString("en");
const share = (percent: number | null): string => (percent === null ? "–" : `${Math.round(percent)}%`);

/** A title, then a cell for each of `COLUMNS`. */
export function measureRows(report: ReplayReport): string[][] {
  const { with_related, routine_prompts, repeated_failures, baselines } = report;
  const rows: [string, (measures: Measures) => string][] = [
    [`Began with a related session, of ${count(with_related)} that had one`, (each) => share(each.related_found)],
    ["Quoted sessions that were related", (each) => share(each.related_precision)],
    [`Silent on a short prompt, of ${count(routine_prompts)}`, (each) => share(each.routine_silent)],
    ["Quoted lines that were narration", (each) => share(each.narration)],
    [`Warned before a repeated failure, of ${count(repeated_failures)}`, (each) => count(each.failures_warned)],
    ["Not warned, but told right after it", (each) => count(each.failures_answered)],
    ["Tokens in all for telling of errors", (each) => count(each.lesson_tokens)],
    ["Tokens for each session", (each) => count(each.tokens_per_session)],
  ];
  return rows.map(([title, cell]) => [title, ...[report, ...Object.values(baselines)].map(cell)]);
}

export function spanOf({ sessions, clients, from, to }: ReplayReport): string {
  const [first, last] = [from, to].map((time) => dayOf(time, localTimeZone()));
  return `${count(sessions)} session${sessions === 1 ? "" : "s"} of ${clients.join(", ")}, ${first} to ${last}`;
}

/** With fewer, one session moves a share by more than five points. */
const ENOUGH = 20;

export function headlineOf({ with_related, examples, tokens_per_session }: ReplayReport): string {
  const cost = `${count(tokens_per_session)} tokens a session`;
  if (with_related === 0) return `No session went back to another's files, so there was none to find. It cost ${cost}.`;
  const caution = with_related < ENOUGH ? " That is too few to be sure." : "";
  return `${count(examples.found.count)} of ${count(with_related)} sessions that went back to earlier work would have begun with it, for ${cost}.${caution}`;
}
