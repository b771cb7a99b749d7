/** The outdated memories beside their updates, and a person's word on which of the two holds. */
import * as z from "zod";
import { changeableMemory, visibleMemory } from "../access/guards.ts";
import { MemoryError } from "../errors.ts";
import { isDigest, type Memory } from "../model/memory.ts";
import { id, paging } from "../model/schemas.ts";
import type { MemoryView } from "../model/view.ts";
import { type Context, operation } from "../operation.ts";
import { projectChoice } from "../projects/catalog.ts";
import { inScope, type Scope, scopeOf } from "../projects/scope.ts";
import type { Draft } from "../space/draft.ts";
import type { LoadedSpace } from "../space/loaded-space.ts";
import { supersede } from "./supersede.ts";
import { saidAt, Updates } from "./updates.ts";

export const KEPT = ["newer", "older", "both"] as const;
export type Kept = (typeof KEPT)[number];

export interface Conflict<Side = MemoryView> {
  older: Side;
  newer: Side;
}

export const listConflicts = operation({
  action: "list conflicts",
  input: z.object({
    project: projectChoice.optional(),
    all_projects: z.boolean().default(false),
    ...paging,
  }),
  async run(context, asked): Promise<{ conflicts: Conflict[]; total: number }> {
    const loaded = await context.space.read();
    const scope = scopeOf(loaded.catalog, asked, context.caller);
    const updates = new Updates(context, loaded.index, scope);
    const all = conflictsIn(context, loaded, scope).sort(
      (a, b) => saidAt(b.newer) - saidAt(a.newer) || b.older.id - a.older.id,
    );
    const conflicts = all
      .slice(asked.offset, asked.offset + (asked.limit ?? Infinity))
      .map(({ older, newer }) => ({ older: updates.view(older), newer: updates.view(newer) }));
    return { conflicts, total: all.length };
  },
});

/** The side that is not kept is superseded by the other, so `restore` undoes it. */
export const settleConflict = operation({
  action: "settle the conflict",
  input: z.object({ id, keep: z.enum(KEPT) }),
  run(context, { id, keep }): Promise<Conflict & { kept: Kept }> {
    const { actor, caller, space, now } = context;
    return space.write(async (draft) => {
      const { loaded } = draft;
      const { older, newer } = conflictOf(context, loaded, id);
      changeableMemory(actor, loaded, older.id);
      if (keep === "older") changeableMemory(actor, loaded, newer.id);

      const cleared = draft.edit(older, { outdated_by: null }, now);
      if (keep === "newer") supersede(draft, cleared, newer, { at: saidAt(newer), now });
      if (keep === "older") supersede(draft, newer, cleared, { at: now, now });
      await unlink(context, draft, [older.id, newer.id]);
      const updates = new Updates(context, loaded.index);
      const settled = (memory: Memory): MemoryView => updates.view(visibleMemory(actor, loaded, memory.id));
      return { older: settled(older), newer: settled(newer), kept: keep };
    }, caller.request_id);
  },
});

function conflictsIn(context: Context, { index, lookup }: LoadedSpace, scope: Scope): Conflict<Memory>[] {
  const updates = new Updates(context, index, scope);
  return lookup.all("outdated").flatMap((older) => {
    const isListed = context.actor.sees(older) && inScope(scope, older);
    const newer = isListed && !isDigest(older) && updates.of(older);
    return newer ? [{ older, newer }] : [];
  });
}

/** Either side names a conflict, as long as that leaves no doubt which is meant. */
function conflictOf(context: Context, loaded: LoadedSpace, id: number): Conflict<Memory> {
  visibleMemory(context.actor, loaded, id);
  const all = conflictsIn(context, loaded, "all");
  const updated = all.filter(({ newer }) => newer.id === id);
  const found = all.find(({ older }) => older.id === id) ?? (updated.length === 1 ? updated[0] : undefined);
  if (found) return found;
  if (updated.length === 0) {
    throw new MemoryError("not_found", `Memory ${id} is in no conflict. \`memory conflicts\` lists those that are.`);
  }
  const ids = updated.map(({ older }) => older.id).join(", ");
  throw new MemoryError("invalid", `Memory ${id} is the update of several: ${ids}. Give one of those ids.`);
}

async function unlink({ ports, space }: Context, draft: Draft, pair: readonly number[]): Promise<void> {
  for (const [source, edges] of Map.groupBy(await ports.store.edgesFrom(space.name, pair), ({ source }) => source)) {
    const kept = edges.filter(({ kind, target }) => kind !== "conflict" || !pair.includes(target));
    if (kept.length < edges.length) draft.link(source, kept);
  }
}
