/** The two simple memories that ours has to beat. Both keep every message, as it was said. */
import { isSaid } from "../../core/capture/events.ts";
import { termsOf } from "../../core/search/terms.ts";
import type { Moment, Teller } from "./moments.ts";

const MESSAGE_LENGTH = 400;
const RESULTS = 3;
/** BM25's usual k1 and b. */
const SATURATION = 1.2;
const LENGTH_WEIGHT = 0.75;

const lineOf = (text: string): string => text.slice(0, MESSAGE_LENGTH).toWellFormed().replace(/\s+/g, " ");
const saidIn = ({ events }: Moment): string[] => events.filter(isSaid).flatMap(({ text }) => text || []);

/** Starts a session with the first and the last message of the one that was last at work. */
export function latestSession(): Teller {
  const messages = new Map<string, { first: string; last: string }>();
  let latest = "";
  return (moment) => {
    const { id } = moment.session;
    for (const last of saidIn(moment)) {
      messages.set(id, { first: messages.get(id)?.first ?? last, last });
      latest = id;
    }
    const known = moment.event === "session-start" && messages.get(latest);
    return known ? [...new Set([known.first, known.last])].map(lineOf).join("\n") : "";
  };
}

/** Answers each prompt with the messages of other sessions that BM25 ranks first, and with none of them twice. */
export function keywordSearch(): Teller {
  const messages: { session: string; line: string; length: number; shownTo: Set<string> }[] = [];
  const counts = new Map<string, Map<number, number>>();
  let allTerms = 0;

  function search(query: string, session: string): string {
    const scores = new Map<number, number>();
    for (const term of new Set(termsOf(query))) {
      const holders = counts.get(term) ?? new Map<number, number>();
      const idf = Math.log(1 + (messages.length - holders.size + 0.5) / (holders.size + 0.5));
      for (const [at, count] of holders) {
        const length = 1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * messages[at].length * messages.length) / allTerms;
        scores.set(at, (scores.get(at) ?? 0) + (idf * count) / (count + SATURATION * length));
      }
    }
    const best = [...scores]
      .sort(([, a], [, b]) => b - a)
      .map(([at]) => messages[at])
      .filter((message) => message.session !== session)
      .slice(0, RESULTS)
      .filter(({ shownTo }) => !shownTo.has(session));
    for (const { shownTo } of best) shownTo.add(session);
    return best.map(({ line }) => line).join("\n");
  }

  return (moment) => {
    const session = moment.session.id;
    const told = moment.prompt ? search(moment.prompt, session) : "";
    for (const text of saidIn(moment)) {
      const terms = termsOf(text);
      const at = messages.push({ session, line: lineOf(text), length: terms.length, shownTo: new Set() }) - 1;
      allTerms += terms.length;
      for (const term of terms) {
        const holders = counts.get(term) ?? new Map<number, number>();
        counts.set(term, holders.set(at, (holders.get(at) ?? 0) + 1));
      }
    }
    return told;
  };
}
