import * as z from "zod";
import { Updates } from "../changes/updates.ts";
import { filter, select } from "../filter.ts";
import { strengthAt } from "../forgetting/strength.ts";
import { KINDS, type Kind, type Memory, STATES, type State } from "../model/memory.ts";
import type { MemoryView } from "../model/view.ts";
import { operation } from "../operation.ts";
import { inScope, scopeOf } from "../projects/scope.ts";

const ORDERS = {
  newest: (memory: Memory): number => memory.created_at,
  strength: strengthAt,
  recalls: (memory: Memory): number => memory.recall_count,
};

/** The current project's and the global memories, active ones unless the filter names a state. */
export const list = operation({
  action: "list",
  input: filter.extend({
    all_projects: z.boolean().default(false),
    limit: z.int("must be a whole number").min(0).optional(),
    offset: z.int("must be a whole number").min(0).default(0),
    order: z.enum(["newest", "strength", "recalls"]).default("newest"),
  }),
  async run(context, asked): Promise<{ memories: MemoryView[]; total: number }> {
    const { caller, space, now } = context;
    const loaded = await space.read();
    const scope = scopeOf(loaded.catalog, asked, caller);
    const found = select(context, loaded, { ...asked, state: asked.state ?? "active" })
      .filter((memory) => inScope(scope, memory))
      .map((memory) => ({ memory, key: ORDERS[asked.order](memory, now) }))
      .sort((a, b) => b.key - a.key || b.memory.id - a.memory.id);
    const page = found.slice(asked.offset, asked.offset + (asked.limit ?? Infinity));
    const updates = new Updates(context, loaded.index, scope);
    return { memories: page.map(({ memory }) => updates.view(memory)), total: found.length };
  },
});

export interface Counts {
  /** Those that still hold: active or faded. */
  memories: number;
  states: Record<State, number>;
  /** Of the active ones. */
  kinds: Record<Kind, number>;
  rules_to_review: number;
}

export const count = operation({
  action: "count",
  input: z.object({}),
  async run(context): Promise<Counts> {
    const states = zeroes(STATES);
    const kinds = zeroes(KINDS);
    let rules_to_review = 0;
    for (const memory of select(context, await context.space.read(), {})) {
      states[memory.state]++;
      if (memory.state !== "active") continue;
      kinds[memory.kind]++;
      if (memory.kind === "rule" && !memory.approved) rules_to_review++;
    }
    return { memories: states.active + states.faded, states, kinds, rules_to_review };
  },
});

function zeroes<Name extends string>(names: readonly Name[]): Record<Name, number> {
  return Object.fromEntries(names.map((name) => [name, 0])) as Record<Name, number>;
}
