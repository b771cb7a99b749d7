import { ownerOf } from "../access.ts";
import { isoTime, isoTimeOrNull } from "../dates.ts";
import type { Memory } from "../memory.ts";
import type { Context } from "../operation.ts";
import type { TransferRecord } from "../records.ts";
import type { Replica } from "../space/replica.ts";
import { WHOLE_SPACE } from "../store.ts";
import { timesOf, viewOfRevision } from "../view.ts";
import { encodeVectors } from "./vectors.ts";

const byName = <T>([a]: [string, T], [b]: [string, T]): number => (a < b ? -1 : 1);

/** The projects that pass `wanted`, with their days of use. */
export function projectRecords({ catalog }: Replica, wanted: (project: string) => boolean): TransferRecord[] {
  const projects = [...catalog.projects].sort(byName).filter(([name]) => wanted(name));
  const activity = [...catalog.activity].sort(byName).filter(([name]) => wanted(name));
  return [
    ...projects.map(([name, { aliases }]): TransferRecord => ({ type: "project", name, aliases: [...aliases] })),
    ...activity.map(
      ([name, days]): TransferRecord => ({
        type: "activity",
        project: name === WHOLE_SPACE ? null : name,
        days: [...days],
      }),
    ),
  ];
}

export function tombstoneRecords({ catalog }: Replica): TransferRecord[] {
  return [...catalog.tombstones].sort(byName).map(([uid, { digests, purged_at }]) => ({
    type: "tombstone",
    uid,
    digests: [...digests],
    purged_at: isoTime(purged_at),
  }));
}

/** A user's keys, or a team's members. */
export async function accessRecords({ parts: { directory }, space }: Context): Promise<TransferRecord[]> {
  if (space.name.startsWith("team:")) {
    const members = await directory.members({ team: space.name.slice("team:".length) });
    return members.map(({ user_id, role }) => ({ type: "member", user_id, role }));
  }
  return (await directory.keys(ownerOf(space.name))).map(({ user_id: _, ...key }) => ({
    type: "agent",
    ...key,
    can_read: [...key.can_read],
    can_write: [...key.can_write],
    created_at: isoTime(key.created_at),
    revoked_at: isoTimeOrNull(key.revoked_at),
  }));
}

export async function memoryRecords(
  { parts: { store, stamp }, space }: Context,
  memories: readonly Memory[],
  withVectors: (id: number) => boolean,
): Promise<TransferRecord[]> {
  const ids = memories.map((memory) => memory.id);
  const history = await store.history(space.name, ids);
  const vectors = await store.vectors(space.name, ids.filter(withVectors), stamp.model);
  return memories.map((memory) => {
    const passages = vectors.get(memory.id);
    // The order of the fields is fixed here, so that equal memories are equal lines.
    return {
      id: memory.id,
      uid: memory.uid,
      content: memory.content,
      kind: memory.kind,
      category: memory.category,
      importance: memory.importance,
      user_id: memory.user_id,
      agent_id: memory.agent_id,
      visibility: memory.visibility,
      project: memory.project,
      context_paths: [...memory.context_paths],
      origin: memory.origin,
      approved: memory.approved,
      thread: memory.thread,
      speaker: memory.speaker,
      ref: memory.ref,
      ...timesOf(memory),
      recall_count: memory.recall_count,
      pinned: memory.pinned,
      state: memory.state,
      history: (history.get(memory.id) ?? []).map(viewOfRevision),
      linked: true,
      ...(passages && { vectors: encodeVectors(stamp.model, passages) }),
    };
  });
}

export async function linkRecords(
  { actor, parts, space }: Context,
  { index }: Replica,
  memories: readonly Memory[],
): Promise<TransferRecord[]> {
  const uidOf = (id: number | null): string | undefined => {
    const other = id === null ? undefined : index.get(id);
    return other && actor.sees(other) ? other.uid : undefined;
  };
  const stored = await parts.store.edgesFrom(
    space.name,
    memories.map((memory) => memory.id),
  );
  const bySource = Map.groupBy(stored, (edge) => edge.source);
  return memories.flatMap((memory): TransferRecord[] => {
    const superseded_by = uidOf(memory.superseded_by);
    const edges = (bySource.get(memory.id) ?? []).flatMap(({ target, kind, weight }) => {
      const uid = uidOf(target);
      return uid === undefined ? [] : [[uid, kind, weight] as [string, typeof kind, number]];
    });
    if (edges.length === 0 && superseded_by === undefined) return [];
    return [
      { type: "links", uid: memory.uid, updated_at: isoTime(memory.updated_at), superseded_by, edges: edges.sort() },
    ];
  });
}
