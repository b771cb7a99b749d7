import * as z from "zod";
import { Updates } from "../changes/updates.ts";
import { filter, passing, tallied } from "../filter.ts";
import { readUnexpired } from "../forgetting/expiry.ts";
import { strengthAt } from "../forgetting/strength.ts";
import { KINDS, type Kind, type Memory, STATES, type State } from "../model/memory.ts";
import { paging } from "../model/schemas.ts";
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
    ...paging,
    order: z.enum(["newest", "strength", "recalls"]).default("newest"),
  }),
  async run(context, asked): Promise<{ memories: MemoryView[]; total: number }> {
    const { caller, now } = context;
    const loaded = await readUnexpired(context);
    const scope = scopeOf(loaded.catalog, asked, caller);
    const passes = passing(context, loaded.catalog, { ...asked, state: asked.state ?? "active" });
    const found = loaded.index.where((memory) => passes(memory) && inScope(scope, memory));
    const keyOf = ORDERS[asked.order];
    const page = highest(found, (memory) => keyOf(memory, now), asked.offset + (asked.limit ?? Infinity));
    const updates = new Updates(context, loaded.index, scope);
    return { memories: page.slice(asked.offset).map((memory) => updates.view(memory)), total: found.length };
  },
});

/** The `count` memories with the highest keys; of equals, the later. A first page is had without sorting them all. */
function highest(memories: readonly Memory[], keyOf: (memory: Memory) => number, count: number): Memory[] {
  const best: { memory: Memory; key: number }[] = [];
  const trim = (): void => void best.sort((a, b) => b.key - a.key || b.memory.id - a.memory.id).splice(count);
  let bar: (typeof best)[number] | undefined;
  // The newest were mostly stored last, so from the end the bar rises at once.
  for (let at = memories.length - 1; at >= 0 && count > 0; at--) {
    const memory = memories[at];
    const key = keyOf(memory);
    if (bar && (key - bar.key || memory.id - bar.memory.id) < 0) continue;
    if (best.push({ memory, key }) < 2 * count) continue;
    trim();
    bar = best.at(-1);
  }
  trim();
  return best.map(({ memory }) => memory);
}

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
    for (const { sample, count } of tallied(context, await readUnexpired(context), {})) {
      states[sample.state] += count;
      if (sample.state !== "active") continue;
      kinds[sample.kind] += count;
      if (sample.kind === "rule" && !sample.approved) rules_to_review += count;
    }
    return { memories: states.active + states.faded, states, kinds, rules_to_review };
  },
});

export function zeroes<Name extends string>(names: readonly Name[]): Record<Name, number> {
  return Object.fromEntries(names.map((name) => [name, 0])) as Record<Name, number>;
}
