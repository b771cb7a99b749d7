import { isoTime } from "../dates.ts";
import { CAPTURE_BOOKMARK } from "../injection/status.ts";
import { nextStamp } from "../merge/stamps.ts";
import type { MemoryRecord } from "../model/records.ts";
import type { Context } from "../operation.ts";
import { ensureProject } from "../projects/catalog.ts";
import { mergeRecords } from "../transfer/import-records.ts";
import { isWorthKeeping, type Message, recordOf, refOf } from "./message.ts";

async function projectName({ caller: { project }, space }: Context): Promise<string | null> {
  return project ? space.write((draft) => ensureProject(draft, project)) : null;
}

async function store(context: Context, records: MemoryRecord[]): Promise<void> {
  const { space, now } = context;
  if (records.length === 0) return;
  const { imported, updated } = await mergeRecords(context, records, { trust: false, dry_run: false });
  if (imported + updated === 0) return;
  await space.write((draft) => draft.setBookmark(CAPTURE_BOOKMARK, { at: isoTime(now), memories: imported + updated }));
}

/** Stores those of a thread's messages that it does not have yet. */
export async function keepMessages(context: Context, thread: string, messages: readonly Message[]): Promise<void> {
  const worthy = messages.filter(isWorthKeeping);
  if (worthy.length === 0) return;
  const project = await projectName(context);
  const { lookup } = await context.space.read();
  const fresh = worthy.filter((message) => !lookup.byRef({ project, thread, ref: refOf(message) }));
  await store(
    context,
    fresh.map((message) => recordOf(message, thread, project)),
  );
}

/**
 * Stores notes that a client keeps in files, or updates them by their refs. An approved one stays as it was approved.
 * A file that is known to have been `rewritten` wins even when it has gone back to an earlier text.
 */
export async function keepNotes(
  context: Context,
  files: { record: MemoryRecord; rewritten: boolean }[],
): Promise<void> {
  if (files.length === 0) return;
  const project = await projectName(context);
  const { lookup } = await context.space.read();
  const records = files.map(({ record, rewritten }): MemoryRecord => {
    const known = lookup.byRef({ project, thread: null, ref: record.ref ?? null });
    if (!known || !rewritten || known.content === record.content) return { ...record, project };
    return { ...record, project, updated_at: isoTime(nextStamp(known.updated_at, context.now)) };
  });
  await store(context, records);
}
