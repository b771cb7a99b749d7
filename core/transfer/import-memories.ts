import { isDeepStrictEqual } from "node:util";
import type { Edge } from "../edge.ts";
import type { Memory } from "../memory.ts";
import type { Context } from "../operation.ts";
import { ensureProject } from "../projects.ts";
import type { RecordOf } from "../records.ts";
import { passagesOf } from "../search/passages.ts";
import type { Draft } from "../space/draft.ts";
import type { Replica } from "../space/replica.ts";
import { retire } from "../write/history.ts";
import { digestsOf } from "../write/purge.ts";
import { relink } from "../write/relink.ts";
import { type Arrival, repeatOf } from "./arrival.ts";
import { mergeVersions, type Version } from "./merge.ts";
import { decodeVectors } from "./vectors.ts";

export type Outcome = "imported" | "updated" | "skipped";

/** Tells whether a record is one that was purged. The same words, stored again by choice since, are not. */
export function purgedTest({ catalog: { tombstones } }: Replica): (arrival: Arrival) => boolean {
  const purgedAt = new Map<string, number>();
  for (const { digests, purged_at } of tombstones.values())
    for (const digest of digests) purgedAt.set(digest, purged_at);
  return ({ record, fields }) => {
    if (tombstones.has(fields.uid)) return true;
    if (purgedAt.size === 0) return false;
    const saidAt = (record.uid ? record.created_at : undefined) ?? -Infinity;
    return digestsOf(fields).some((digest) => (purgedAt.get(digest) ?? -Infinity) > saidAt);
  };
}

/** Gives each arrival with a new text its vectors: those that it carries, or else fresh ones. */
export async function embedArrivals(
  { actor, parts }: Context,
  replica: Replica,
  arrivals: readonly Arrival[],
): Promise<void> {
  const wanting: { arrival: Arrival; passages: string[] }[] = [];
  for (const arrival of arrivals) {
    const { record, fields } = arrival;
    if (repeatOf(replica, actor, arrival)?.content === fields.content) continue;
    const passages = passagesOf(fields);
    const carried = fields.content === record.content ? record.vectors : undefined;
    arrival.vectors = carried ? decodeVectors(carried, parts.stamp, passages.length) : undefined;
    if (!arrival.vectors) wanting.push({ arrival, passages });
  }
  if (wanting.length === 0) return;
  const vectors = await parts.embedder.embed(
    wanting.flatMap(({ passages }) => passages),
    { bulk: true },
  );
  let next = 0;
  for (const { arrival, passages } of wanting) {
    arrival.vectors = vectors.slice(next, next + passages.length);
    next += passages.length;
  }
}

/** What a record would do, given the store as it is. */
export async function outcomeOf(context: Context, replica: Replica, arrival: Arrival): Promise<Outcome> {
  const known = repeatOf(replica, context.actor, arrival);
  if (!known) return "imported";
  return (await merged(context, known, arrival)) ? "updated" : "skipped";
}

export async function importMemory(context: Context, draft: Draft, arrival: Arrival): Promise<Outcome> {
  const { record, fields } = arrival;
  const known = repeatOf(draft.replica, context.actor, arrival);
  const version = known && (await merged(context, known, arrival));
  if (known && !version) return "skipped";

  const isNewText = version?.memory.content !== known?.content || !known;
  // An earlier record of the same batch may have changed the text since the batch was embedded.
  const vectors = isNewText ? (arrival.vectors ?? (await context.parts.embedder.embed(passagesOf(fields)))) : undefined;
  const wanted = version?.memory ?? fields;
  const project = wanted.project === null ? null : ensureProject(draft, wanted.project);
  const memory = version
    ? draft.put({ ...version.memory, project }, vectors)
    : draft.add({ ...fields, project }, vectors ?? [], record.id ?? undefined);
  const history = version?.history ?? arrival.history;
  if (history.length > 0) draft.setHistory(memory.id, history);
  if (vectors && record.linked) draft.link(memory.id, []);
  else if (vectors) relink(draft, memory, vectors);
  return known ? "updated" : "imported";
}

/** The stored memory with the record merged in, or undefined if that changes nothing. */
async function merged(
  context: Context,
  known: Memory,
  { record, fields, history }: Arrival,
): Promise<Version | undefined> {
  const { actor, parts, now } = context;
  if (!actor.mayChange(known) || (!record.uid && !record.ref)) return undefined;
  const isDated = record.updated_at != null;
  if (!isDated && fields.content === known.content) return undefined;
  const local = { memory: known, history: (await parts.store.history(known.space, [known.id])).get(known.id) ?? [] };

  if (!isDated) {
    // A source that keeps no times is taken to have changed, unless it still has a text that was edited away here.
    if (local.history.some((revision) => revision.content === fields.content)) return undefined;
    const updated_at = Math.max(now, known.updated_at + 1);
    const memory = { ...known, content: fields.content, origin: fields.origin, approved: fields.approved, updated_at };
    return { memory, history: [...local.history, retire(known, local.history, updated_at)] };
  }
  const memory: Memory = {
    ...known,
    ...fields,
    ...(!actor.keeper && { user_id: known.user_id, agent_id: known.agent_id }),
    created_at: record.created_at ?? known.created_at,
    last_accessed_at: record.last_accessed_at ?? known.last_accessed_at,
    superseded_by: fields.valid_to === null ? null : known.superseded_by,
  };
  const version = mergeVersions(local, { memory, history });
  return isDeepStrictEqual(version, local) ? undefined : version;
}

/** Adds a record's edges to those that its memory has, and points a superseded memory at its successor. */
export function importLinks(
  { actor }: Context,
  draft: Draft,
  record: RecordOf<"links">,
  stored: readonly Edge[],
): void {
  const { lookup } = draft.replica;
  const idOf = (uid: string): number | undefined => {
    const other = lookup.byUid(uid);
    return other && actor.sees(other) ? other.id : undefined;
  };
  const memory = lookup.byUid(record.uid);
  if (!memory || !actor.mayChange(memory) || (record.updated_at ?? memory.updated_at) !== memory.updated_at) return;

  const successor = record.superseded_by ? idOf(record.superseded_by) : undefined;
  if (successor !== undefined && successor !== memory.superseded_by) draft.put({ ...memory, superseded_by: successor });

  const own = draft.changes.edges.get(memory.id) ?? stored;
  const added = record.edges.flatMap(([uid, kind, weight]): Edge[] => {
    const target = idOf(uid);
    const isKnown = own.some((edge) => edge.target === target && edge.kind === kind);
    return target === undefined || isKnown ? [] : [{ source: memory.id, target, kind, weight }];
  });
  if (added.length > 0) draft.link(memory.id, [...own, ...added]);
}
