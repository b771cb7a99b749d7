import { dayOf } from "../dates.ts";
import { hasExpired, isCurrent, type Memory } from "../model/memory.ts";
import { rounded } from "../model/view.ts";
import type { Context } from "../operation.ts";
import { WHOLE_SPACE } from "../ports/store.ts";
import type { Draft } from "../space/draft.ts";
import type { LoadedSpace } from "../space/loaded-space.ts";

/** Repeats within this time count once, so a loop cannot inflate a memory. */
const REPEAT_WINDOW = 3_600_000;
/** The part of a recall that a neighbour gains over an edge of weight 1. */
const NEIGHBOUR_SHARE = 0.3;
const NEIGHBOURS = 5;

function isRepeat(memory: Memory, now: number): boolean {
  return memory.state === "active" && memory.recall_count >= 1 && now - memory.last_accessed_at < REPEAT_WINDOW;
}

/** Counts one use and restarts the decay. A faded memory comes back into view, unless it has expired. */
export function reinforce(draft: Draft, memory: Memory, now: number): Memory {
  if (isRepeat(memory, now) || hasExpired(memory, now)) return memory;
  const usage = {
    last_accessed_at: Math.max(now, memory.last_accessed_at),
    recall_count: rounded(memory.recall_count + 1),
  };
  return memory.state === "faded" ? draft.put({ ...memory, ...usage, state: "active" }) : draft.use(memory, usage);
}

/** After the reply, and in one commit: reinforces what a recall matched, its neighbours by less, and notes the day. */
export function reinforceRecalled(
  { engine, space, now, timeZone }: Context,
  loaded: LoadedSpace,
  recalled: { matches: readonly Memory[]; project: string | null; visible: (memory: Memory) => boolean },
): void {
  const { project, visible } = recalled;
  const ids = recalled.matches.filter((memory) => !isRepeat(memory, now)).map((memory) => memory.id);
  const day = dayOf(now, timeZone);
  if (ids.length === 0 && loaded.catalog.activity.get(project ?? WHOLE_SPACE)?.includes(day)) return;

  const written = space.writeAfterReply(async (draft) => {
    const { index, graph } = draft.loaded;
    // Without its graph a recall still counts; only the neighbours miss their share.
    const links = await graph.neighbours(ids, NEIGHBOURS).catch(() => undefined);
    draft.usedOn(day, project);
    for (const id of ids) {
      const memory = index.get(id);
      if (!memory || !isCurrent(memory) || isRepeat(memory, now)) continue;
      reinforce(draft, memory, now);
      for (const link of links?.get(id) ?? []) {
        const neighbour = index.get(link.id);
        if (!neighbour || ids.includes(link.id) || link.kind === "conflict" || !visible(neighbour)) continue;
        const recall_count = rounded(neighbour.recall_count + NEIGHBOUR_SHARE * link.weight);
        draft.use(neighbour, { last_accessed_at: neighbour.last_accessed_at, recall_count });
      }
    }
  });
  engine.afterReply("record a recall", written);
}
