import { ownerOf } from "../access/actor.ts";
import { isoTime, isoTimeOrNull } from "../dates.ts";
import { inOrder } from "../merge/stamps.ts";
import type { Memory } from "../model/memory.ts";
import type { TransferRecord } from "../model/records.ts";
import { PORTABLE } from "../model/records.ts";
import { inJson, viewOfRevision } from "../model/view.ts";
import type { Context } from "../operation.ts";
import type { Catalog, RevisionEntry, Touched } from "../ports/store.ts";
import { WHOLE_SPACE } from "../ports/store.ts";
import type { LoadedSpace } from "../space/loaded-space.ts";
import { readHistory } from "../write/history.ts";
import { encodeVectors } from "./vectors.ts";

const SHORT_HISTORY = { revisions: 1000, bytes: 1_000_000 };

const byName = <T>([a]: [string, T], [b]: [string, T]): number => (a < b ? -1 : 1);

/** The projects that pass `wanted`, with their days of use. */
export function projectRecords({ catalog }: LoadedSpace, wanted: (project: string) => boolean): TransferRecord[] {
  const projects = [...catalog.projects].sort(byName).filter(([name]) => wanted(name));
  const activity = [...catalog.activity].sort(byName).filter(([name]) => wanted(name));
  return [
    ...projects.map(
      ([name, { aliases, uids, named_at }]): TransferRecord => ({
        type: "project",
        name,
        aliases: [...aliases],
        uids: [...uids],
        named_at,
      }),
    ),
    ...activity.map(
      ([name, days]): TransferRecord => ({
        type: "activity",
        project: name === WHOLE_SPACE ? null : name,
        days: [...days],
      }),
    ),
  ];
}

/** Tombstones and opt-outs: all of them, or those that some commits touched. */
export function keptOutRecords(
  { tombstones, optOuts }: Catalog,
  { buried, optedOut }: Pick<Touched, "buried" | "optedOut"> = {
    buried: [...tombstones.keys()],
    optedOut: [...optOuts.keys()],
  },
): TransferRecord[] {
  return [
    ...buried
      .toSorted()
      .flatMap((uid) => tombstones.get(uid) ?? [])
      .map(
        ({ uid, digests, purged_at }): TransferRecord => ({
          type: "tombstone",
          uid,
          digests: [...digests],
          purged_at: isoTime(purged_at),
        }),
      ),
    ...optedOut
      .toSorted()
      .flatMap((session) => optOuts.get(session) ?? [])
      .map(
        ({ session, closed, since }): TransferRecord => ({ type: "opt-out", session, closed, since: isoTime(since) }),
      ),
  ];
}

/** A user's keys, or a team's members. */
export async function accessRecords({ ports: { directory }, space }: Context): Promise<TransferRecord[]> {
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

export function bytesOf(entries: readonly RevisionEntry[]): number {
  return entries.reduce((sum, { bytes }) => sum + bytes, 0);
}

/** A long history gets lines of its own, so that no line outgrows what an import reads. */
export function isLong(entries: readonly RevisionEntry[]): boolean {
  return entries.length > SHORT_HISTORY.revisions || bytesOf(entries) > SHORT_HISTORY.bytes;
}

/** Each with its revisions among `entries`, unless those are long. */
export async function memoryRecords(
  { ports: { store, vectorModel }, space }: Context,
  memories: readonly Memory[],
  entries: readonly RevisionEntry[],
  withVectors: (memory: Memory) => boolean,
): Promise<TransferRecord[]> {
  const ids = memories.map((memory) => memory.id);
  const byId = Map.groupBy(entries, ({ id }) => id);
  const short = ids.flatMap((id) => (isLong(byId.get(id) ?? []) ? [] : (byId.get(id) ?? [])));
  const history = Map.groupBy((await Array.fromAsync(readHistory(store, space.name, short))).flat(), ({ id }) => id);
  const vectors = await store.vectors(
    space.name,
    memories.filter(withVectors).map(({ id }) => id),
    vectorModel.model,
  );
  return memories.map((memory) => {
    const passages = vectors.get(memory.id);
    return {
      ...inJson(memory, PORTABLE),
      stamps: inOrder(memory.stamps),
      history: (history.get(memory.id) ?? []).map(viewOfRevision),
      linked: true,
      ...(passages && { vectors: encodeVectors(vectorModel.model, passages) }),
    };
  });
}

export async function* historyRecords(
  { ports: { store }, space }: Context,
  { index }: LoadedSpace,
  entries: readonly RevisionEntry[],
): AsyncGenerator<TransferRecord> {
  for await (const page of readHistory(store, space.name, entries)) {
    for (const [id, revisions] of Map.groupBy(page, ({ id }) => id)) {
      const uid = index.get(id)?.uid;
      if (uid) yield { type: "history", uid, revisions: revisions.map(viewOfRevision) };
    }
  }
}

export async function linkRecords(
  { actor, ports, space }: Context,
  { index }: LoadedSpace,
  memories: readonly Memory[],
): Promise<TransferRecord[]> {
  const uidOf = (id: number | null): string | undefined => {
    const other = id === null ? undefined : index.get(id);
    return other && actor.sees(other) ? other.uid : undefined;
  };
  const stored = await ports.store.edgesFrom(
    space.name,
    memories.map((memory) => memory.id),
  );
  const bySource = Map.groupBy(stored, (edge) => edge.source);
  return memories.flatMap((memory): TransferRecord[] => {
    const [superseded_by, outdated_by] = [memory.superseded_by, memory.outdated_by].map(uidOf);
    const edges = (bySource.get(memory.id) ?? []).flatMap(({ target, kind, weight }) => {
      const uid = uidOf(target);
      return uid === undefined ? [] : [[uid, kind, weight] as [string, typeof kind, number]];
    });
    if (edges.length === 0 && !superseded_by && !outdated_by) return [];
    const outdated = outdated_by && { outdated_by, outdated_at: memory.stamps.outdated };
    const updated_at = isoTime(memory.updated_at);
    return [{ type: "links", uid: memory.uid, updated_at, superseded_by, ...outdated, edges: edges.sort() }];
  });
}

/**
 * Whether an automatic snapshot holds a memory's vectors. Messages are the bulk of a store, and their vectors would
 * triple its snapshots. After a restore they are found by their words, and embedded again in the background.
 */
export function keepsVectors({ kind }: Memory): boolean {
  return kind !== "episode" && kind !== "recap";
}
