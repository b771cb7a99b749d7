/**
 * A session's digest: labelled lines that quote from it, so they cannot invent.
 *
 *     Asked: The checkout times out when the cart has over 50 items
 *     Outcome: The price lookup ran once for each item. It is one query now.
 *     To do: Add an index on cart_items.cart_id
 *     Branch: fix/checkout-timeout
 *     Files: src/cart/prices.ts
 *     Commit: 4f9c2e7 Look prices up in one query
 *
 * The quotations are taken afresh from the messages each time, so one that is forgotten or purged leaves the digest too.
 * Commits and the model's to-do list are stored nowhere else, and are read back from the last text.
 */
import { rejects } from "../../language/rejection.ts";
import type { Memory } from "../../model/memory.ts";
import type { Task } from "../events.ts";
import { isRoutine, subjectTerms } from "../routine.ts";
import { type DigestLine, type Label, textOf } from "./digest-lines.ts";
import { listedAsOpen, saidToBeOpen } from "./open-work.ts";
import { cutTo, quote } from "./quote.ts";

export interface Work {
  readonly branch: string | null;
  readonly files: readonly string[];
  readonly commits: readonly string[];
  /** Those that are open. */
  readonly tasks: readonly Task[];
}

export const NOTHING_LEFT = "Nothing of this session is left to quote.";

const LENGTHS = { asked: 300, later: 160, outcome: 420 };
const MOST = { later: 2, open: 8, files: 12, commits: 6 };
/** A message with fewer telling terms than this steers the work more than it describes it. */
const TELLING = 3;

/** `said` are the session's messages and compaction summaries, in order. */
export function digestOf(said: readonly Memory[], { branch, files, commits, tasks }: Work): string {
  if (said.length === 0) return NOTHING_LEFT;
  const labelled = (label: Label, texts: readonly string[]): DigestLine[] => texts.map((text) => ({ label, text }));
  const more = files.length > MOST.files ? ` and ${files.length - MOST.files} more` : "";
  const outcome = outcomeOf(said);
  const open = tasks.length > 0 ? [] : openIn(said, outcome).slice(0, MOST.open);
  const done = open.reduce(
    (text, item) => text.replace(item, "").trim(),
    quote(outcome?.content ?? "", LENGTHS.outcome),
  );
  return (
    textOf([
      ...requestsOf(said),
      ...labelled("Outcome", done ? [done] : []),
      ...tasks.flatMap(({ id, text }): DigestLine[] => (text ? [{ label: "To do", id, text }] : [])),
      ...labelled("Open", open),
      ...labelled("Branch", branch ? [branch] : []),
      ...labelled("Files", files.length > 0 ? [files.slice(0, MOST.files).join(", ") + more] : []),
      ...labelled(
        "Commit",
        commits.slice(-MOST.commits).map((commit) => cutTo(commit, LENGTHS.later)),
      ),
    ]) || NOTHING_LEFT
  );
}

const isPrompt = ({ speaker }: Memory): boolean => speaker === "user";
const isPlan = ({ ref }: Memory): boolean => ref?.startsWith("plan:") === true;
const tells = ({ content }: Memory): boolean => subjectTerms(content.slice(0, 500)).length >= TELLING;

/** The first request that says what it is about, and the last few. */
function requestsOf(said: readonly Memory[]): DigestLine[] {
  const requests = said.filter((memory) => isPrompt(memory) || isPlan(memory));
  const first = requests.find(tells) ?? requests.find(({ content }) => !isRoutine(content)) ?? requests[0];
  if (!first) {
    const summary = said.findLast(({ kind }) => kind === "recap");
    return summary ? [{ label: "Summary", text: quote(summary.content, LENGTHS.asked) }] : [];
  }
  const later: Memory[] = [];
  for (const request of requests.slice(requests.indexOf(first) + 1).reverse()) {
    if (later.length < MOST.later && tells(request)) later.unshift(request);
  }
  return [first, ...later].map((request) => ({
    label: isPlan(request) ? "Plan" : request === first ? "Asked" : "Then",
    text: quote(request.content, request === first ? LENGTHS.asked : LENGTHS.later),
  }));
}

/** The last reply that ended a turn, said something, and was not turned down. "Pushed." says nothing. */
function outcomeOf(said: readonly Memory[]): Memory | undefined {
  const replies = said.filter(
    (memory, at) =>
      memory.speaker === "assistant" &&
      !isPlan(memory) &&
      said[at + 1]?.speaker !== "assistant" &&
      !rejects(said[at + 1]?.content ?? ""),
  );
  const answersRoutine = (reply: Memory): boolean => {
    const prompt = said.slice(0, said.indexOf(reply)).findLast(isPrompt);
    return (
      prompt !== undefined &&
      isRoutine(prompt.content) &&
      reply.context_paths.length === 0 &&
      reply.content.length < 400
    );
  };
  return (
    replies.findLast((reply) => tells(reply) && !answersRoutine(reply)) ??
    replies.findLast(({ content }) => !isRoutine(content))
  );
}

/** What was named as open from the outcome's turn on. A summary's list counts until files are edited again. */
function openIn(said: readonly Memory[], outcome: Memory | undefined): string[] {
  const closing = said
    .slice(outcome ? said.indexOf(outcome) : -1)
    .filter((memory) => memory.kind === "episode" && !isPlan(memory));
  const named = closing.flatMap(({ content }) => saidToBeOpen(content));
  const summary = said.findLast(({ kind }) => kind === "recap");
  const editsSince = summary
    ? said.slice(said.indexOf(summary)).some(({ context_paths }) => context_paths.length > 0)
    : true;
  return [...new Set([...named, ...(summary && !editsSince ? listedAsOpen(summary.content) : [])])];
}
