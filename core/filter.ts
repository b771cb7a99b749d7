import * as z from "zod";
import { changeableMemory } from "./access/guards.ts";
import { readDate } from "./dates.ts";
import { MemoryError } from "./errors.ts";
import { comparable } from "./hashes.ts";
import { CATEGORIES, KINDS, type Memory, ORIGINS, STATES } from "./model/memory.ts";
import { label, query } from "./model/schemas.ts";
import type { Context } from "./operation.ts";
import type { Catalog } from "./ports/store.ts";
import { projectChoice, requireProject } from "./projects/catalog.ts";
import { touches } from "./projects/path-match.ts";
import { inScope, scopeOf } from "./projects/scope.ts";
import type { LoadedSpace } from "./space/loaded-space.ts";
import { type Alike, TALLIED } from "./space/tally.ts";
import { relativePath } from "./write/paths.ts";

export const filter = z.object({
  project: projectChoice.optional(),
  state: z.enum([...STATES, "all"]).optional(),
  kind: z.enum(KINDS).optional(),
  category: z.enum(CATEGORIES).optional(),
  origin: z.enum(ORIGINS).optional(),
  thread: label.optional(),
  agent_id: label.optional(),
  approved: z.boolean().optional(),
  pinned: z.boolean().optional(),
  muted: z.boolean().optional(),
  /** Said on or after this date. */
  since: z.string().optional(),
  /** Said before this date. */
  before: z.string().optional(),
  /** Holds this text, whatever its case. */
  match: query.optional(),
  /** Concerns this file or folder. */
  path: z.string().optional(),
});
export type Filter = z.output<typeof filter>;

const EQUAL_FIELDS = ["kind", "category", "origin", "thread", "agent_id", "approved", "pinned", "muted"] as const;

/** The memories that the actor sees and that pass every part of the filter. */
export function select(context: Context, { index, catalog }: LoadedSpace, wanted: Filter): Memory[] {
  return index.where(passing(context, catalog, wanted));
}

/** What `select` would give, as groups to be counted. Most filters need no look at each memory for that. */
export function tallied(context: Context, loaded: LoadedSpace, wanted: Filter): Alike[] {
  const isTallied = ([field, value]: [string, unknown]): boolean =>
    value === undefined || TALLIED.some((name) => name === field);
  return Object.entries(wanted).every(isTallied)
    ? loaded.tally.where(passing(context, loaded.catalog, wanted))
    : select(context, loaded, wanted).map((sample) => ({ sample, count: 1 }));
}

export function passing(
  { actor, caller, timeZone, now }: Context,
  catalog: Catalog,
  wanted: Filter,
): (memory: Memory) => boolean {
  const project = wanted.project === undefined ? undefined : requireProject(catalog, wanted.project).name;
  const state = wanted.state === "all" ? undefined : wanted.state;
  const since = wanted.since === undefined ? -Infinity : readDate(wanted.since, timeZone, "start", now);
  const before = wanted.before === undefined ? Infinity : readDate(wanted.before, timeZone, "start", now);
  const text = wanted.match === undefined ? undefined : comparable(wanted.match);
  const path = wanted.path && relativePath(wanted.path, caller.project?.root);
  const fields = EQUAL_FIELDS.filter((field) => wanted[field] !== undefined);
  return (memory) =>
    actor.sees(memory) &&
    (project === undefined || memory.project === project) &&
    (state === undefined || memory.state === state) &&
    memory.created_at >= since &&
    memory.created_at < before &&
    (fields.length === 0 || fields.every((field) => memory[field] === wanted[field])) &&
    (!path || touches(memory, path)) &&
    (text === undefined || comparable(memory.content).includes(text));
}

/** Named ids, or what a filter picks from the memories that a listing would cover and the actor may change. */
export function chosen(
  context: Context,
  loaded: LoadedSpace,
  asked: { ids: readonly number[]; filter: Filter; all_projects: boolean },
  action: string,
): Memory[] {
  const { actor, caller } = context;
  const isFiltered = Object.values(asked.filter).some((value) => value !== undefined);
  if (isFiltered === asked.ids.length > 0) {
    throw new MemoryError(
      "invalid",
      `Cannot ${action}: give either ids or a filter, such as \`12 13\` or \`--match TEXT\`.`,
    );
  }
  if (!isFiltered) return [...new Set(asked.ids)].map((id) => changeableMemory(actor, loaded, id));
  const scope = scopeOf(loaded.catalog, { ...asked.filter, all_projects: asked.all_projects }, caller);
  return select(context, loaded, asked.filter).filter((memory) => inScope(scope, memory) && actor.mayChange(memory));
}
