import * as z from "zod";
import { readDate } from "./dates.ts";
import { comparable } from "./hashes.ts";
import { CATEGORIES, KINDS, type Memory, ORIGINS, STATES } from "./model/memory.ts";
import { label, query } from "./model/schemas.ts";
import type { Context } from "./operation.ts";
import type { Catalog } from "./ports/store.ts";
import { projectChoice, requireProject } from "./projects/catalog.ts";
import type { LoadedSpace } from "./space/loaded-space.ts";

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
  /** Said on or after this date. */
  since: z.string().optional(),
  /** Said before this date. */
  before: z.string().optional(),
  /** Holds this text, whatever its case. */
  match: query.optional(),
});
export type Filter = z.output<typeof filter>;

const EQUAL_FIELDS = ["kind", "category", "origin", "thread", "agent_id", "approved", "pinned"] as const;

/** The memories that the actor sees and that pass every part of the filter. */
export function select(context: Context, { index, catalog }: LoadedSpace, wanted: Filter): Memory[] {
  return [...index.all()].filter(passing(context, catalog, wanted));
}

export function passing({ actor, timeZone }: Context, catalog: Catalog, wanted: Filter): (memory: Memory) => boolean {
  const project = wanted.project === undefined ? undefined : requireProject(catalog, wanted.project).name;
  const state = wanted.state === "all" ? undefined : wanted.state;
  const since = wanted.since === undefined ? -Infinity : readDate(wanted.since, timeZone, "start");
  const before = wanted.before === undefined ? Infinity : readDate(wanted.before, timeZone, "start");
  const text = wanted.match === undefined ? undefined : comparable(wanted.match);
  const fields = EQUAL_FIELDS.filter((field) => wanted[field] !== undefined);
  return (memory) =>
    actor.sees(memory) &&
    (project === undefined || memory.project === project) &&
    (state === undefined || memory.state === state) &&
    memory.created_at >= since &&
    memory.created_at < before &&
    fields.every((field) => memory[field] === wanted[field]) &&
    (text === undefined || comparable(memory.content).includes(text));
}
