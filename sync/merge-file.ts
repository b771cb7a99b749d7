/** Merges the records of one file into the store. */
import { type RecordOf, type TransferRecord, transferRecord } from "../core/model/records.ts";
import { giveWay, pagesOf } from "../core/queue.ts";
import type { LoadedSpace } from "../core/space/loaded-space.ts";
import { importTombstones } from "../core/transfer/import-catalog.ts";
import { mergeRecords } from "../core/transfer/import-records.ts";
import type { ImportOptions } from "../core/transfer/outcome.ts";
import { ofType, type Typed } from "./pieces.ts";
import type { Round } from "./round.ts";
import { twinsHere, twinsIn } from "./twins.ts";

const OWN: ImportOptions = { trust: true, dry_run: false, verbatim: true, background: true };
/** Capture takes its turn between two batches, and a hook may be waiting for that. */
const BATCH = 50;

export interface Merged {
  /** How many memories were added, changed or purged. */
  changed: number;
  /** Some records were not understood. */
  isPartial: boolean;
}

export async function mergeFile(round: Round, records: readonly TransferRecord[]): Promise<Merged> {
  const { context, ledger, signal } = round;
  const merged: Merged = { changed: 0, isPartial: false };
  async function merge(batch: readonly TransferRecord[]): Promise<void> {
    signal.throwIfAborted();
    const { imported, changes, errors } = await mergeRecords(context, batch, OWN);
    merged.changed += imported + changes.filter(({ action }) => action === "update").length;
    merged.isPartial ||= errors.length > 0;
    await giveWay();
  }

  const [memories, links] = [ofType(records, "memory"), ofType(records, "links")];
  merged.changed += await purgeFor(round, records);
  await merge(records.filter(({ type }) => type !== undefined && type !== "links" && type !== "tombstone"));
  for (const page of pagesOf(memories, BATCH)) {
    // With their projects each time, as one may be renamed here between two batches.
    const projects = ofType(records, "project").filter(({ name }) => page.some(({ project }) => project === name));
    // A memory keeps its id where that was never used. A purged memory's is free, but others still point to it.
    const { nextId } = await context.ports.store.head(context.space.name);
    await merge([...projects, ...page.map((each) => ((each.id ?? 0) < nextId ? { ...each, id: null } : each))]);
  }

  const uids = memories.flatMap(({ uid }) => uid ?? []);
  const waited = [...new Set(uids.flatMap((uid) => ledger.waitingFor(uid)))].map((text) => JSON.parse(text));
  const loaded = await context.space.read();
  for (const page of pagesOf([...waited, ...links], BATCH)) await merge(page.map((each) => current(loaded, each)));
  ledger.atomically(() => {
    for (const uid of uids) ledger.arrived(uid);
    for (const record of links) for (const uid of absentFrom(loaded, record)) ledger.wait(uid, JSON.stringify(record));
  });
  return merged;
}

/** Apart from the other records, as clearing the disk takes seconds, and capture must not queue behind that. */
async function purgeFor({ context }: Round, records: readonly TransferRecord[]): Promise<number> {
  const loaded = await context.space.read();
  const stated = ofType(records, "tombstone").map((record) => transferRecord.parse(record) as RecordOf<"tombstone">);
  const purged = await importTombstones(context, [...stated, ...(await twinsHere(loaded, stated))], OWN);
  await importTombstones(context, twinsIn(loaded, ofType(records, "memory")), OWN);
  return purged.length;
}

/** Edges belong to a text, so those of an earlier one are not added to the present one's. */
function current({ lookup }: LoadedSpace, record: Typed<"links">): Typed<"links"> {
  const isStale = Date.parse(record.updated_at ?? "") < (lookup.byUid(record.uid)?.stamps.text ?? 0);
  return isStale ? { ...record, edges: [] } : record;
}

/** The memories that it names which may yet arrive. */
function absentFrom({ lookup, catalog }: LoadedSpace, { superseded_by, outdated_by, edges }: Typed<"links">): string[] {
  const named = [superseded_by, outdated_by, ...edges.map(([uid]) => uid)];
  return named.flatMap((uid) => (uid && !lookup.byUid(uid) && !catalog.tombstones.has(uid) ? [uid] : []));
}
