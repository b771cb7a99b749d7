/**
 * Which earlier sessions a new one's first request is about. A session is judged whole, by the words that it shares with
 * the request, its branch, the files that the request names, and whether a recall by meaning leads into it.
 */
import { lastActive } from "../capture/digest/refresh.ts";
import { subjectTerms } from "../capture/routine.ts";
import type { Memory } from "../model/memory.ts";
import { isTrunk } from "../projects/identity.ts";
import type { Hit } from "../recall/hit.ts";
import { COUNT_BITS } from "../search/keyword-index.ts";
import type { SearchIndex } from "../search/search-index.ts";

/**
 * The log-odds that two sessions edit a common file, fitted by logistic regression on replayed sessions of one project.
 * docs/work.md has the method.
 */
const WEIGHTS = {
  base: -3.02,
  /** How well all its text matches, like a cosine of TF-IDF vectors, as a share of the best session's. */
  words: 1.15,
  /** The share of the request's terms that the digest itself has. */
  gist: 1.42,
  /** A recall for the request leads with this session's messages. */
  recalled: 0.46,
  branch: 1.72,
  /** The request names files that the session edited. Files that many did count for less. */
  named: 4.9,
  /** By the log of its files: one that changed more has more to hand over. */
  files: 1.2,
  /** By the log of how many sessions there are. */
  sessions: -0.44,
};
export type Signs = Record<keyof typeof WEIGHTS, number>;

const LEAST_ODDS = -1.15;
/** Without its branch or a file, a session needs this much of the request's terms, however likely it is otherwise. */
const LEAST_GIST = 0.05;
const READ_LENGTH = 6000;
const MOST_TERMS = 120;

export interface Request {
  readonly prompt: string;
  readonly branch: string | null;
  /** What a recall for the prompt found, best first. */
  readonly hits: readonly Hit[];
}

/** Best first. */
export function relatedSessions(index: SearchIndex, digests: readonly Memory[], request: Request): Memory[] {
  const oddsOf = (signs: Signs): number =>
    Object.entries(WEIGHTS).reduce((sum, [name, weight]) => sum + weight * signs[name as keyof Signs], 0);
  return signsOf(index, digests, request)
    .filter(({ signs }) => signs.branch + signs.named > 0 || signs.gist >= LEAST_GIST)
    .map(({ digest, signs }) => ({ digest, odds: oddsOf(signs) }))
    .filter(({ odds }) => odds >= LEAST_ODDS)
    .sort((a, b) => b.odds - a.odds)
    .map(({ digest }) => digest);
}

export function signsOf(
  index: SearchIndex,
  digests: readonly Memory[],
  { prompt, branch, hits }: Request,
): { digest: Memory; signs: Signs }[] {
  const newest = digests.toSorted((a, b) => lastActive(b) - lastActive(a));
  const text = prompt.slice(0, READ_LENGTH);
  const topic = isTrunk(branch) ? "" : (branch?.replace(/.*\//, "") ?? "");
  const { words, gist } = sharedWords(index, newest, subjectTerms(`${topic} ${topic} ${text}`));
  const best = Math.max(...words) || 1;
  const mentioned = new Set(text.match(/[\w.-]+\.\w+/g));
  const editors = Map.groupBy(
    digests.flatMap(({ context_paths }) => context_paths),
    (path) => path,
  );
  const rarity = (path: string): number =>
    Math.log((digests.length + 1) / ((editors.get(path)?.length ?? 0) + 0.5)) / Math.log(digests.length + 2);
  return newest.map((digest, at) => {
    const named = digest.context_paths.filter((path) => mentioned.has(path.replace(/.*\//, "")));
    const place = hits.findIndex(({ memory }) => memory.thread === digest.thread);
    const signs = {
      base: 1,
      words: words[at] / best,
      gist: gist[at],
      recalled: place < 0 ? 0 : 1 / Math.sqrt(1 + place),
      branch: Number(!isTrunk(branch) && digest.branch === branch),
      named: Math.log(1 + named.reduce((sum, path) => sum + rarity(path), 0)),
      files: Math.log(1 + digest.context_paths.length),
      sessions: Math.log(digests.length),
    };
    return { digest, signs };
  });
}

/** For each session, how well all its text matches the terms, and what share of their weight its digest holds. */
function sharedWords(
  index: SearchIndex,
  digests: readonly Memory[],
  terms: readonly string[],
): { words: number[]; gist: number[] } {
  const { keywords, threads } = index;
  const slots = digests.map(({ id }) => index.slotOf(id) ?? -1);
  const places = new Map(slots.map((slot, at) => [threads.threadOf[slot], at]));
  const lengths = digests.map(() => 0);
  threads.threadOf.forEach((thread, slot) => {
    const at = places.get(thread);
    if (at !== undefined) lengths[at] += keywords.length[slot];
  });
  const [words, gist] = [digests.map(() => 0), digests.map(() => 0)];
  let total = 0;
  for (const [term, repeats] of [...Map.groupBy(terms, (term) => term)].slice(0, MOST_TERMS)) {
    const holders = new Set(keywords.postings(term).map((posting) => keywords.slotOf[posting >> COUNT_BITS]));
    const counts = Map.groupBy(holders, (slot) => places.get(threads.threadOf[slot]));
    counts.delete(undefined);
    // A few imagined sessions keep a small history from making every word seem common.
    const idf = Math.log((digests.length + 10) / (Math.max(1, counts.size) + 0.5)) / Math.log(digests.length + 10);
    const weight = idf * (1 + Math.log(repeats.length));
    total += weight;
    for (const [at = 0, messages] of counts) {
      words[at] += weight * idf * (1 + Math.log(messages.length));
      if (holders.has(slots[at])) gist[at] += weight;
    }
  }
  return {
    words: words.map((sum, at) => sum / (lengths[at] + 20) ** 0.4),
    gist: gist.map((sum) => sum / (total || 1)),
  };
}
