import type { Filter } from "../../core/filter.ts";
import { DAY } from "../../core/forgetting/strength.ts";
import { CATEGORIES, KINDS, ORIGINS } from "../../core/model/memory.ts";
import type { MemoryView } from "../../core/model/view.ts";
import type { Recalled } from "../../core/operations/recall.ts";
import { call } from "../api.ts";
import { oneOf } from "../parts/fields.ts";
import { pageOf, windowOf } from "../parts/pager.ts";
import type { Route } from "../route.ts";
import { phrasePattern, wordsPattern } from "../text/matches.ts";
import { shelfOf } from "./shelves.ts";

const RANKED_RESULTS = 30;
const ORDER_FIELDS = { strength: "strength", recalls: "recall_count" } as const;

export type Found = { ranked: true; memories: Recalled[]; partial: string[] } | Listed;

export interface Listed {
  ranked: false;
  memories: MemoryView[];
  total: number;
}

/** A search is ranked as an agent's recall is, unless the exact text was asked for. */
export function isRanked({ q, exact }: Route): boolean {
  return Boolean(q?.trim()) && !exact;
}

/** What the toolbar narrows a shelf to. */
export function filterOf(route: Route): Filter {
  const since = new Date(Date.now() - Number(route.days) * DAY);
  return {
    project: route.project,
    kind: oneOf(KINDS, route.kind),
    category: oneOf(CATEGORIES, route.category),
    origin: oneOf(ORIGINS, route.origin),
    agent_id: route.agent,
    since: since.toJSON() ?? undefined,
    match: isRanked(route) ? undefined : route.q?.trim() || undefined,
  };
}

/** Changes nothing in the store: looking at a memory here is not a use of it. */
export async function find(route: Route): Promise<Found> {
  const shelf = shelfOf(route);
  const wanted = { ...filterOf(route), ...shelf.filter };
  const order = oneOf(["strength", "recalls"], route.order);
  if (!isRanked(route)) {
    return { ranked: false, ...(await call("list", { ...wanted, ...windowOf(pageOf(route)), order })) };
  }
  // An agent's recall reaches faded memories too.
  const state = shelf.name === "active" ? undefined : wanted.state;
  const asked = { ...wanted, state, query: route.q ?? "", k: RANKED_RESULTS, peek: true, explain: true };
  const { memories, partial = [] } = await call("recall", asked);
  if (order) memories.sort((a, b) => b[ORDER_FIELDS[order]] - a[ORDER_FIELDS[order]]);
  return { ranked: true, memories, partial };
}

/** What to mark in a memory that the route's search found. */
export function patternFor(route: Route, memory: MemoryView | Recalled | undefined): RegExp | undefined {
  const { match } = filterOf(route);
  if (match) return phrasePattern(match);
  return memory && "score" in memory ? wordsPattern(memory.matched_words) : undefined;
}
