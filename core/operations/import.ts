import * as z from "zod";
import { keeperOf, requireKeeper, spaceOf } from "../access.ts";
import { MemoryError } from "../errors.ts";
import { requireWrite } from "../guards.ts";
import { type Context, operation } from "../operation.ts";
import { giveWay } from "../queue.ts";
import { type CheckedRecord, type TransferRecord, transferRecord } from "../records.ts";
import type { Draft } from "../space/draft.ts";
import { type Arrival, arrivalOf } from "../transfer/arrival.ts";
import { importAccess, importProjects, importTombstones, localProject } from "../transfer/import-catalog.ts";
import { embedArrivals, importLinks, importMemory, outcomeOf, purgedTest } from "../transfer/import-memories.ts";
import { validate } from "../validation.ts";

/** How long one commit of an import may think, in milliseconds, before other clients get a turn. */
const SLICE = 20;

export interface Imported {
  imported: number;
  updated: number;
  skipped: number;
  errors: { index: number; message: string }[];
}

interface Options {
  trust: boolean;
  dry_run: boolean;
}

/** Merges one batch of records. A bad record is reported and the rest go in. Sending a batch twice adds nothing. */
export const importRecords = operation({
  action: "import",
  input: z.object({
    records: z.array(z.custom<TransferRecord>()),
    /** The person confirmed that the records are their own, so approvals, keys and authorship are taken. */
    trust: z.boolean().default(false),
    dry_run: z.boolean().default(false),
  }),
  async run(context, { records, ...options }): Promise<Imported> {
    const { engine, actor, caller } = context;
    if (options.trust) requireKeeper(actor, "import with --trust");
    const result: Imported = { imported: 0, updated: 0, skipped: 0, errors: [] };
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
      await importInto(within, group, options, result);
    }
    return result;
  },
});

function check({ actor }: Context, record: unknown): CheckedRecord {
  const checked = validate(transferRecord, record);
  if (checked.owner && spaceOf(checked.owner) !== actor.space) requireKeeper(actor, "import another user's memories");
  if ("content" in checked) requireWrite(actor, checked.visibility ?? "shared");
  return checked;
}

async function importInto(
  context: Context,
  records: CheckedRecord[],
  options: Options,
  result: Imported,
): Promise<void> {
  const { space } = context;
  // A batch takes its turn now, so that threads stay in order, but it is embedded while earlier ones are stored.
  const prepared = prepare(context, records, options, result);
  prepared.catch(() => {});
  await space.imports.run(async () => {
    const arrivals = await prepared;
    if (options.dry_run) {
      const replica = await space.read();
      for (const arrival of arrivals) result[await outcomeOf(context, replica, arrival)]++;
      return;
    }
    await inSlices(context, arrivals, async (draft, arrival) => {
      result[await importMemory(context, draft, arrival)]++;
    });
    await storeLinks(context, records);
    result.updated += await importTombstones(
      context,
      records.filter((record) => record.type === "tombstone"),
    );
    if (options.trust) await importAccess(context, records);
  });
}

async function prepare(
  context: Context,
  records: CheckedRecord[],
  options: Options,
  result: Imported,
): Promise<Arrival[]> {
  await importProjects(context, records, options.dry_run);
  const replica = await context.space.read();
  const wasPurged = purgedTest(replica);
  const all = records
    .filter((record) => "content" in record)
    .map((record) => ({ ...record, project: record.project && localProject(context, record.project) }))
    .map((record) => arrivalOf(context, record, options.trust));
  const arrivals = all.filter((arrival) => arrival.fields.content !== "" && !wasPurged(arrival));
  result.skipped += all.length - arrivals.length;
  if (!options.dry_run) await embedArrivals(context, replica, arrivals);
  return arrivals;
}

async function storeLinks(context: Context, records: CheckedRecord[]): Promise<void> {
  const { parts, space } = context;
  const links = records.filter((record) => record.type === "links");
  if (links.length === 0) return;
  await space.write(async (draft) => {
    const ids = links.map(({ uid }) => draft.replica.lookup.byUid(uid)?.id ?? 0);
    const stored = Map.groupBy(await parts.store.edgesFrom(space.name, ids), (edge) => edge.source);
    for (const [at, record] of links.entries()) importLinks(context, draft, record, stored.get(ids[at]) ?? []);
  });
}

async function inSlices<T>(
  { space }: Context,
  items: readonly T[],
  step: (draft: Draft, item: T) => Promise<void>,
): Promise<void> {
  let next = 0;
  while (next < items.length) {
    await space.write(async (draft) => {
      const deadline = performance.now() + SLICE;
      do await step(draft, items[next++]);
      while (next < items.length && performance.now() < deadline);
    });
    await giveWay();
  }
}
