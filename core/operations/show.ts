import * as z from "zod";
import { visibleMemory } from "../access/guards.ts";
import { Updates } from "../changes/updates.ts";
import { readUnexpired } from "../forgetting/expiry.ts";
import type { EdgeKind } from "../model/edge.ts";
import { isCurrent, type Memory } from "../model/memory.ts";
import { id } from "../model/schemas.ts";
import { type MemoryView, type RevisionView, viewOfRevision } from "../model/view.ts";
import { operation } from "../operation.ts";
import { inPages, readHistory } from "../write/history.ts";

const SHOWN_HISTORY_BYTES = 16_000_000;

export interface Shown extends MemoryView {
  /** Its earlier texts, and those of the memories that it superseded (which have an `id`), oldest first. */
  history: (RevisionView & { id?: number })[];
  /** How many of its oldest texts were too much for one reply. `memory export` has them all. */
  history_omitted?: number;
  links: (MemoryView & { link: EdgeKind; weight: number })[];
}

export const show = operation({
  action: "show",
  input: z.object({ id, links: z.int().min(0).max(200).default(10) }),
  async run(context, asked): Promise<Shown> {
    const { actor, ports, space } = context;
    const loaded = await readUnexpired(context);
    const updates = new Updates(context, loaded.index);
    const memory = visibleMemory(actor, loaded, asked.id);
    const entries = await ports.store.revisions(space.name, [memory.id]);
    const [newest = []] = inPages(entries.toReversed(), SHOWN_HISTORY_BYTES);
    const revisions = (await Array.fromAsync(readHistory(ports.store, space.name, newest.reverse()))).flat();
    const superseded = loaded.index.where((other) => other.superseded_by !== null && actor.sees(other));
    const earlier = predecessors(memory, superseded).map(({ id, content, created_at, valid_to }) => ({
      id,
      ...viewOfRevision({ content, written_at: created_at, replaced_at: valid_to ?? memory.created_at }),
    }));

    const edges = (await ports.store.edgesAt(space.name, [memory.id])).sort((a, b) => b.weight - a.weight);
    const links = new Map<number, Shown["links"][number]>();
    for (const { source, target, kind, weight } of edges) {
      const other = loaded.index.get(source === memory.id ? target : source);
      if (links.size >= asked.links) break;
      if (!other || links.has(other.id) || !isCurrent(other) || !actor.sees(other)) continue;
      links.set(other.id, { ...updates.view(other), link: kind, weight });
    }
    return {
      ...updates.view(memory),
      history: [...earlier, ...revisions.map(viewOfRevision)],
      ...(newest.length < entries.length && { history_omitted: entries.length - newest.length }),
      links: [...links.values()],
    };
  },
});

/** What a memory superseded, and what those did in turn. */
function predecessors(memory: Memory, superseded: readonly Memory[]): Memory[] {
  const bySuccessor = Map.groupBy(superseded, (other) => other.superseded_by);
  const chain = new Set([memory]);
  for (const { id } of chain) for (const other of bySuccessor.get(id) ?? []) chain.add(other);
  return [...chain].slice(1).sort((a, b) => a.created_at - b.created_at || a.id - b.id);
}
