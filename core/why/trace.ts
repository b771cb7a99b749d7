import { LIMITS } from "../model/limits.ts";
import { isCurrent, type Memory } from "../model/memory.ts";
import { rounded, viewOf } from "../model/view.ts";
import type { Context } from "../operation.ts";
import { type RecallInput, type Search, search } from "../operations/recall.ts";
import { inScope } from "../projects/scope.ts";
import type { Hit } from "../recall/hit.ts";
import { dropped, edited, notPacked, notSearched, notStored, outranked, unapproved } from "./breaks.ts";
import { type Break, chainOf, type Trace } from "./chain.ts";
import { holdersOf } from "./holders.ts";
import { mentions } from "./mention.ts";

const MOST_RIVALS = 5;

/** How far one memory got. */
interface Walk {
  memory?: Memory;
  /** How each link after the store held. */
  passed: string[];
  broken?: Break;
  rank?: number;
  ahead?: Hit[];
}

/** Runs the real recall, and follows the memories that hold any of the expected texts through it. Changes nothing. */
export async function trace(
  context: Context,
  asked: RecallInput,
  expected: readonly string[],
  isIn = mentions,
): Promise<Trace> {
  const holds = (text: string): boolean => expected.some((each) => isIn(text, each));
  const found = await search(context, asked);
  const holders = await holdersOf(context, found, holds);
  const stored = [...holders.holding, ...holders.edited];
  const searched = holders.holding.filter(found.visible);

  let walk: Walk;
  if (stored.length === 0) walk = { passed: [], broken: notStored(expected) };
  else if (holders.holding.length === 0) walk = { memory: stored[0], passed: [], broken: edited(stored[0]) };
  else if (searched.length === 0) walk = nearestMiss(context, holders.holding, asked, found);
  else walk = returned(searched, asked, found, holds) ?? (await notReturned(context, searched, asked, found));

  const { memory, passed, broken, rank = null, ahead = [] } = walk;
  const others = stored.length > 1 ? `, and ${stored.length - 1} more` : "";
  return {
    ...chainOf(memory ? [`It is in #${memory.id}${others}.`, ...passed] : [], broken),
    memory: memory ? viewOf(memory, context.now) : null,
    rank,
    beaten_by: ahead
      .slice(0, MOST_RIVALS)
      .map((hit) => ({ ...viewOf(hit.memory, context.now), score: rounded(hit.score) })),
    ...(found.degraded.length > 0 && { partial: found.degraded }),
  };
}

function resultsOf({ hits }: Search): Hit[] {
  return hits.filter((hit) => hit.dropped === null);
}

function isOf(memories: readonly Memory[]): (hit: Hit) => boolean {
  const ids = new Set(memories.map(({ id }) => id));
  return (hit) => ids.has(hit.memory.id);
}

function relevant({ memory }: Hit): string {
  return `#${memory.id} is in scope, in force and relevant.`;
}

/** Of memories that were not searched, the one most likely meant: from this project, else one that still holds. */
function nearestMiss({ timeZone }: Context, holding: Memory[], asked: RecallInput, found: Search): Walk {
  const memory = holding.find((each) => inScope(found.scope, each)) ?? holding.find(isCurrent) ?? holding[0];
  return { memory, passed: [], broken: notSearched(memory, asked, found, timeZone) };
}

/** The walk of the holder that gets furthest, if any is among the top results. */
function returned(
  searched: Memory[],
  { k, budget }: RecallInput,
  found: Search,
  holds: (text: string) => boolean,
): Walk | undefined {
  const top = resultsOf(found).slice(0, k);
  const walks = top.filter(isOf(searched)).map((hit): Walk => {
    const ahead = top.slice(0, top.indexOf(hit));
    const packed = found.kept.find(isOf([hit.memory]));
    const { memory } = packed ?? hit;
    const place = { memory, rank: ahead.length + 1, ahead };
    const passed = [relevant(hit), `It is at rank ${place.rank} of the top ${k}.`];
    if (!packed || !holds(packed.excerpt ?? memory.content)) {
      return { ...place, passed, broken: notPacked(memory, budget, packed !== undefined) };
    }
    passed.push(budget === undefined ? "No budget was set." : `It fits the budget of ${budget} tokens.`);
    if (memory.kind !== "rule") return { ...place, passed: [...passed, "It is no rule, so it needs no approval."] };
    if (!memory.approved) return { ...place, passed, broken: unapproved(memory) };
    return { ...place, passed: [...passed, "It is an approved rule."] };
  });
  return walks.sort((a, b) => b.passed.length - a.passed.length)[0];
}

/** Looks further down the same ranking, to tell a holder that was beaten from one that is no result at all. */
async function notReturned(context: Context, searched: Memory[], asked: RecallInput, found: Search): Promise<Walk> {
  const deep = await search(context, { ...asked, k: LIMITS.results });
  const top = resultsOf(found).slice(0, asked.k);
  const isInTop = isOf(top.map((hit) => hit.memory));
  const results = [...top, ...resultsOf(deep).filter((hit) => !isInTop(hit))];
  const isHolder = isOf(searched);

  const beaten = top.length === asked.k ? results.find(isHolder) : undefined;
  if (beaten) {
    const ahead = results.slice(0, results.indexOf(beaten));
    const broken = outranked(beaten.memory, ahead, asked.k, beaten);
    return { memory: beaten.memory, passed: [relevant(beaten)], broken, rank: ahead.length + 1, ahead };
  }
  const hit = found.hits.find(isHolder) ?? deep.hits.find(isHolder);
  if (hit) return { memory: hit.memory, passed: [], broken: dropped(hit.memory, hit, asked), ahead: top };

  // No holder was even a candidate. Searched alone, it shows whether the floor or only its rivals keep it out.
  const ids = new Set(searched.map(({ id }) => id));
  const [alone] = (await search(context, { ...asked, fast: true }, ({ id }) => ids.has(id))).hits;
  const memory = alone?.memory ?? searched[0];
  if (alone?.dropped === null && top.length === asked.k) {
    return { memory, passed: [relevant(alone)], broken: outranked(memory, results, asked.k), ahead: results };
  }
  return { memory, passed: [], broken: dropped(memory, alone, asked), ahead: top };
}
