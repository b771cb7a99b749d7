import { CATEGORIES, KINDS, ORIGINS } from "../../core/model/memory.ts";
import type { MemoryView } from "../../core/model/view.ts";
import type { Recalled } from "../../core/operations/recall.ts";
import { call } from "../api.ts";
import { oneOf } from "../parts/fields.ts";
import { pageOf, windowOf } from "../parts/pager.ts";
import type { Route } from "../route.ts";
import { shelfOf } from "./shelves.ts";

const RANKED_RESULTS = 30;

/** Undoes all that a recall cannot filter or order by. */
export const RANKABLE: Route = { exact: "", shelf: "", category: "", origin: "", agent: "", order: "", page: "" };

export type Found = { ranked: true; memories: Recalled[]; partial: string[] } | Listed;

export interface Listed {
  ranked: false;
  memories: MemoryView[];
  total: number;
}

/** A search is ranked as an agent's recall is. Where that cannot be, it looks for the exact text. */
export function isRanked(route: Route): boolean {
  const { q, exact, category, origin, agent, order } = route;
  return Boolean(q?.trim()) && shelfOf(route).name === "active" && !(exact || category || origin || agent || order);
}

/** Changes nothing in the store: looking at a memory here is not a use of it. */
export async function find(route: Route): Promise<Found> {
  const query = route.q?.trim() || undefined;
  const common = { project: route.project, kind: oneOf(KINDS, route.kind) };
  if (query && isRanked(route)) {
    const found = await call("recall", { ...common, query, k: RANKED_RESULTS, peek: true, explain: true });
    return { ranked: true, memories: found.memories, partial: found.partial ?? [] };
  }
  const listed = await call("list", {
    ...common,
    ...shelfOf(route).filter,
    ...windowOf(pageOf(route)),
    match: query,
    category: oneOf(CATEGORIES, route.category),
    origin: oneOf(ORIGINS, route.origin),
    agent_id: route.agent,
    order: oneOf(["strength", "recalls"], route.order),
  });
  return { ranked: false, ...listed };
}
