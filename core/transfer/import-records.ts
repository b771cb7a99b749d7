/** The one way by which records enter a store: an import, a restore from the snapshots, captured talk and sync. */

import { keeperOf, requireKeeper, spaceOf } from "../access/actor.ts";
import { requireWrite } from "../access/guards.ts";
import { storeSessions } from "../capture/store-sessions.ts";
import { MemoryError } from "../errors.ts";
import { type CheckedRecord, transferRecord } from "../model/records.ts";
import type { Context } from "../operation.ts";
import { giveWay } from "../queue.ts";
import { validate } from "../validation.ts";
import { importAccess } from "./import-access.ts";
import { importCatalog, importTombstones, localProject } from "./import-catalog.ts";
import { importLinks } from "./import-links.ts";
import { embedIncoming, planMemory, storeHistory, storeMemory } from "./import-memories.ts";
import { type IncomingMemory, identify, incomingOf } from "./incoming.ts";
import { keptOutBy, livingUid } from "./kept-out.ts";
import type { Imported, ImportOptions } from "./outcome.ts";

/** How long one commit of an import may think, in milliseconds, before other clients get a turn. */
const SLICE = 20;

/** Merges one batch of records. A bad record is reported and the rest go in. Sending a batch twice adds nothing. */
export async function mergeRecords(
  context: Context,
  records: readonly unknown[],
  options: ImportOptions,
): Promise<Imported> {
  const { engine, actor, caller } = context;
  const result: Imported = { imported: 0, updated: 0, skipped: 0, changes: [], errors: [] };
  const checked = records.flatMap((record, index) => {
    try {
      return [check(context, record)];
    } catch (error) {
      if (!(error instanceof MemoryError)) throw error;
      result.errors.push({ index, message: error.message });
      return [];
    }
  });
  for (const [space, group] of Map.groupBy(checked, ({ owner }) => (owner ? spaceOf(owner) : actor.space))) {
    const within = space === actor.space ? context : engine.contextOf(keeperOf(space), caller);
    await mergeInto(within, group, options, result);
  }
  return result;
}

function check({ actor }: Context, record: unknown): CheckedRecord {
  const checked = validate(transferRecord, record);
  if (checked.owner && spaceOf(checked.owner) !== actor.space) requireKeeper(actor, "import another user's memories");
  if ("content" in checked) requireWrite(actor, checked.visibility ?? "shared");
  return checked;
}

async function mergeInto(
  context: Context,
  records: CheckedRecord[],
  options: ImportOptions,
  result: Imported,
): Promise<void> {
  // A batch takes its turn now, so that threads stay in order, but it is embedded while earlier ones are stored.
  const prepared = prepare(context, records, options, result);
  prepared.catch(() => {});
  await context.space.imports.run(async () => {
    const batch = await prepared;
    const purges = await importTombstones(
      context,
      records.filter((record) => record.type === "tombstone"),
      options,
    );
    result.updated += purges.filter(({ withheld }) => !withheld).length;
    result.changes.push(...purges, ...(options.trust ? await importAccess(context, records, options) : []));
    await mergeMemoriesOf(context, batch, options, result);
    if (options.dry_run) return;
    for (const record of records) if (record.type === "history") await storeHistory(context, record, options);
    const sessions = records.filter((record) => record.type === "session");
    await storeSessions(
      context,
      sessions.map((record) => ({ ...record, project: record.project && localProject(context, record.project) })),
      options,
    );
    await importLinks(
      context,
      records.filter((record) => record.type === "links"),
      options,
    );
  });
}

async function prepare(
  context: Context,
  records: CheckedRecord[],
  options: ImportOptions,
  result: Imported,
): Promise<IncomingMemory[]> {
  result.changes.push(...(await importCatalog(context, records, options)));
  const loaded = await context.space.read();
  const { catalog } = loaded;
  const isKeptOut = keptOutBy(catalog);
  const all = records
    .filter((record) => "content" in record)
    .map((record) => ({
      ...record,
      project: record.project && localProject(context, record.project),
      uid:
        record.uid && record.fingerprint && !record.linked && !record.stamps
          ? livingUid(catalog, record.uid)
          : record.uid,
    }))
    .map((record) => incomingOf(context, record, options));
  const isStored = (incoming: IncomingMemory): boolean =>
    identify(loaded, incoming)?.content === incoming.fields.content;
  const batch = all.filter(
    (incoming) => incoming.fields.content !== "" && (isStored(incoming) || !isKeptOut(incoming)),
  );
  result.skipped += all.length - batch.length;
  if (!options.dry_run) await embedIncoming(context, loaded, batch, options);
  return batch;
}

async function mergeMemoriesOf(
  context: Context,
  batch: IncomingMemory[],
  options: ImportOptions,
  result: Imported,
): Promise<void> {
  let next = 0;
  while (next < batch.length) {
    await context.space.write(async (draft) => {
      const deadline = performance.now() + SLICE;
      do {
        const incoming = batch[next++];
        const plan = await planMemory(context, draft.loaded, incoming, options, result);
        if (plan && !options.dry_run) storeMemory(draft, incoming, plan);
      } while (next < batch.length && performance.now() < deadline);
    });
    await giveWay();
  }
}
