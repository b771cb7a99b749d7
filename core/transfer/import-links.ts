import { comparable } from "../hashes.ts";
import type { Edge } from "../model/edge.ts";
import { isCurrent, type Memory } from "../model/memory.ts";
import type { RecordOf } from "../model/records.ts";
import type { Context } from "../operation.ts";
import type { Draft } from "../space/draft.ts";
import { livingUid } from "./kept-out.ts";
import type { ImportOptions } from "./outcome.ts";

/** Adds the records' edges to those that their memories have, and points memories at their successors and updates. */
export async function importLinks(
  context: Context,
  records: readonly RecordOf<"links">[],
  { trust }: ImportOptions,
): Promise<void> {
  const { actor, ports, space } = context;
  if (records.length === 0) return;
  await space.write(async (draft) => {
    const { lookup, catalog, index } = draft.loaded;
    const find = (uid: string | null | undefined): Memory | undefined => {
      const memory = uid ? lookup.byUid(livingUid(catalog, uid)) : undefined;
      return memory && actor.sees(memory) ? memory : undefined;
    };
    const ids = records.flatMap(({ uid }) => find(uid)?.id ?? []);
    const stored = Map.groupBy(await ports.store.edgesFrom(space.name, ids), (edge) => edge.source);
    const rivals: [Memory, Memory][] = [];
    for (const record of records) {
      const memory = find(record.uid);
      if (!memory || !actor.mayChange(memory)) continue;
      const [ours, theirs] = [index.get(memory.superseded_by ?? 0), find(record.superseded_by)];
      if (ours && theirs && ours.id !== theirs.id) rivals.push([ours, theirs]);
      const isSameMatter = (record.outdated_at ?? 0) === (memory.stamps.outdated ?? 0) && (trust || !memory.approved);
      const pointers = {
        superseded_by:
          memory.state === "superseded" || memory.valid_to !== null ? (newer(ours, theirs)?.id ?? null) : null,
        outdated_by:
          newer(index.get(memory.outdated_by ?? 0), isSameMatter ? find(record.outdated_by) : undefined)?.id ?? null,
      };
      if (pointers.superseded_by !== memory.superseded_by || pointers.outdated_by !== memory.outdated_by) {
        draft.put({ ...memory, ...pointers });
      }
      const edges = record.edges.flatMap(([uid, kind, weight]): Edge[] => {
        const target = find(uid)?.id;
        return target === undefined ? [] : [{ source: memory.id, target, kind, weight }];
      });
      addEdges(draft, memory.id, stored.get(memory.id) ?? [], edges);
    }
    for (const pair of rivals) await markRivals(context, draft, pair);
  });
}

/** Of two edges to one memory the same one stays in every store: a conflict, else the heavier. */
function addEdges(draft: Draft, source: number, stored: readonly Edge[], edges: readonly Edge[]): void {
  const rank = ({ kind, weight }: Edge): string => `${Number(kind === "conflict")} ${weight.toFixed(4)} ${kind}`;
  const own = draft.changes.edges.get(source) ?? stored;
  const ranks = new Map(own.map((edge) => [edge.target, rank(edge)]));
  const added = edges.filter((edge) => edge.target !== source && rank(edge) > (ranks.get(edge.target) ?? ""));
  if (added.length > 0) draft.link(source, [...own, ...added]);
}

/** Two machines each replaced one fact, in different ways. Both stay, as a conflict for a person to settle. */
async function markRivals({ actor, ports }: Context, draft: Draft, pair: readonly Memory[]): Promise<void> {
  const [one, other] = pair.map((memory) => latestOf(draft, memory));
  const later = newer(one, other) ?? one;
  const earlier = later === one ? other : one;
  if (![one, other].every(isCurrent) || comparable(one.content) === comparable(other.content)) return;
  if (earlier.stamps.outdated !== undefined || earlier.approved || !actor.mayChange(earlier)) return;
  if (earlier.outdated_by === null) draft.put({ ...earlier, outdated_by: later.id });
  const conflict: Edge = { source: later.id, target: earlier.id, kind: "conflict", weight: 1 };
  addEdges(draft, later.id, await ports.store.edgesFrom(later.space, [later.id]), [conflict]);
}

/** The end of a memory's line of successors. */
function latestOf({ loaded: { index } }: Draft, memory: Memory): Memory {
  const line = new Set([index.get(memory.id) ?? memory]);
  for (const { superseded_by } of line) {
    const next = index.get(superseded_by ?? 0);
    if (next) line.add(next);
  }
  return [...line][line.size - 1];
}

/** The same one in every store. */
function newer(one: Memory | undefined, other: Memory | undefined): Memory | undefined {
  if (!one || !other) return one ?? other;
  return (one.created_at - other.created_at || (one.uid > other.uid ? 1 : -1)) > 0 ? one : other;
}
