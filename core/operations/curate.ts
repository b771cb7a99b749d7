import * as z from "zod";
import { changeableMemory, visibleMemory } from "../access/guards.ts";
import { markChanges, overrule } from "../changes/mark.ts";
import { Updates } from "../changes/updates.ts";
import { MemoryError } from "../errors.ts";
import { chosen, filter } from "../filter.ts";
import type { Memory } from "../model/memory.ts";
import { hasExpired, isCurrent, isStatement } from "../model/memory.ts";
import { id } from "../model/schemas.ts";
import { type MemoryView, viewOf } from "../model/view.ts";
import { type Context, operation } from "../operation.ts";
import type { Draft } from "../space/draft.ts";

export interface Restored extends MemoryView {
  /** What had taken its place, or was said against it while it was away. Both sides stay, and one is marked. */
  conflicts: MemoryView[];
}

/** Brings back a faded, superseded or forgotten memory, and starts its decay afresh. */
export const restore = operation({
  action: "restore",
  input: z.object({ id }),
  run(context, asked): Promise<Restored> {
    return context.space.write((draft) => {
      const { memory, conflicts } = restored(context, draft, changeableMemory(context.actor, draft.loaded, asked.id));
      const updates = new Updates(context, draft.loaded.index);
      return { ...updates.view(memory), conflicts: conflicts.map((other) => updates.view(other)) };
    }, context.caller.request_id);
  },
});

/** Named ids, or what a filter picks from the forgotten memories that a listing would cover. */
export const restoreMany = operation({
  action: "restore",
  input: z.object({
    ids: z.array(id).default([]),
    filter: filter.default({}),
    all_projects: z.boolean().default(false),
  }),
  run(context, asked): Promise<{ restored: number; ids: number[] }> {
    const { caller, space } = context;
    // A thread names one conversation, in whichever project it is.
    const wanted = { ...asked, all_projects: asked.all_projects || asked.filter.thread !== undefined };
    return space.write((draft) => {
      const picked = chosen(context, draft.loaded, wanted, "restore");
      const isMeant = ({ state }: Memory): boolean =>
        asked.ids.length > 0 || asked.filter.state ? state !== "active" : state === "forgotten";
      const ids = picked.filter(isMeant).map(({ id }) => id);
      // Restoring one may mark the next.
      for (const id of ids) restored(context, draft, visibleMemory(context.actor, draft.loaded, id));
      return { restored: ids.length, ids };
    }, caller.request_id);
  },
});

/** Whoever restores a superseded memory says that it holds, so what took its place is marked as outdated by it. */
function restored({ actor, now }: Context, draft: Draft, before: Memory): { memory: Memory; conflicts: Memory[] } {
  const { index } = draft.loaded;
  const memory = inView(draft, before, now);
  const line = new Set([before]);
  for (const each of line) line.add(index.get(each.superseded_by ?? 0) ?? each);
  const successor = [...line].slice(1).find((each) => isCurrent(each) && actor.sees(each));
  const isNews = !isCurrent(before) && isStatement(memory);
  const conflicts = successor
    ? overrule(draft, memory, successor, actor)
    : markChanges(draft, memory, isNews ? index.vectorsOf(memory.id) : [], actor);
  return { memory: index.get(memory.id) ?? memory, conflicts };
}

function inView(draft: Draft, memory: Memory, now: number): Memory {
  if (memory.state === "active" && !hasExpired(memory, now)) return memory;
  const last_accessed_at = Math.max(now, memory.last_accessed_at);
  const expires_at = hasExpired(memory, now) ? null : memory.expires_at;
  return draft.edit(
    memory,
    { state: "active", superseded_by: null, valid_to: null, expires_at, last_accessed_at },
    now,
  );
}

/** A muted memory is never told by a hook. A recall still finds it. */
export const mute = operation({
  action: "mute",
  input: z.object({ id, muted: z.boolean().default(true) }),
  run({ actor, caller, space, now }, { id, muted }): Promise<MemoryView> {
    return space.write((draft) => {
      const memory = changeableMemory(actor, draft.loaded, id);
      return viewOf(memory.muted === muted ? memory : draft.edit(memory, { muted }, now), now);
    }, caller.request_id);
  },
});

/** A pinned memory never fades. Pinning a faded one brings it back into view. */
export const pin = operation({
  action: "pin",
  input: z.object({ id, pinned: z.boolean().default(true) }),
  run({ actor, caller, space, now }, { id, pinned }): Promise<MemoryView> {
    return space.write((draft) => {
      const memory = changeableMemory(actor, draft.loaded, id);
      const seen = pinned && memory.state === "faded" ? inView(draft, memory, now) : memory;
      return viewOf(memory.pinned === pinned ? seen : draft.edit(seen, { pinned }, now), now);
    }, caller.request_id);
  },
});

/** Makes memories standing rules. Each comes with the text that the person read, and all are refused if one has changed. */
export const approve = operation({
  action: "approve",
  input: z.object({ rules: z.array(z.object({ id, content: z.string() })).min(1) }),
  async run({ actor, caller, space, now }, { rules }): Promise<{ approved: number; memories: MemoryView[] }> {
    if (!actor.mayApprove) {
      throw new MemoryError(
        "forbidden",
        "Cannot approve: only a person can, and in a team only a maintainer. Run `memory review` on a terminal.",
      );
    }
    return space.write((draft) => {
      const read = rules.map(({ id, content }) => {
        const memory = visibleMemory(actor, draft.loaded, id);
        if (memory.content === content && isCurrent(memory)) return memory;
        const cause = isCurrent(memory) ? "its text is not the one that was shown" : `it is ${memory.state}`;
        throw new MemoryError(
          "conflict",
          `Cannot approve memory ${id}: ${cause}. Read it again with \`memory show ${id}\`.`,
        );
      });
      const approved = read.map((memory) => draft.edit(memory, { approved: true, kind: "rule", state: "active" }, now));
      // Only now may they outdate other approved rules.
      for (const { id } of approved)
        markChanges(draft, visibleMemory(actor, draft.loaded, id), draft.loaded.index.vectorsOf(id), actor);
      return { approved: approved.length, memories: approved.map((memory) => viewOf(memory, now)) };
    }, caller.request_id);
  },
});
