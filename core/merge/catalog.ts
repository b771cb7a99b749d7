import type { OptOut, Tombstone } from "../ports/store.ts";

export function union(...lists: (readonly string[])[]): string[] {
  return [...new Set(lists.flat())].sort();
}

export function mergeTombstones(local: Tombstone | undefined, incoming: Tombstone): Tombstone {
  return {
    uid: incoming.uid,
    digests: union(local?.digests ?? [], incoming.digests),
    purged_at: Math.min(local?.purged_at ?? Infinity, incoming.purged_at),
  };
}

/** The later wish holds. */
export function mergeOptOuts(local: OptOut | undefined, incoming: OptOut): OptOut {
  if (!local || incoming.since > local.since) return incoming;
  return incoming.since === local.since && incoming.closed ? incoming : local;
}
