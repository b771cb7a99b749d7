import { isoTime } from "../dates.ts";
import { CAPTURE_BOOKMARK } from "../injection/status.ts";
import type { TransferRecord } from "../model/records.ts";
import type { Context } from "../operation.ts";
import { ensureProject } from "../projects/catalog.ts";
import { findProject } from "../projects/identity.ts";
import { mergeRecords } from "../transfer/import-records.ts";

/** More records than this are a long session that is being caught up, and are embedded in the background. */
const ORDINARY_TURN = 30;

/** Stores what was captured in the caller's project, with the caller's rights. A key that writes only privately captures so. */
export async function storeCaptured(context: Context, records: readonly TransferRecord[]): Promise<void> {
  const { actor, caller, space, now } = context;
  const folder = caller.project;
  const hasMemories = records.some((record) => "content" in record);
  if (records.length === 0) return;
  const project =
    folder &&
    (hasMemories
      ? await space.write((draft) => ensureProject(draft, folder))
      : findProject((await space.read()).catalog, folder)?.name);
  if (folder && !project) return;
  const visibility = actor.mayWrite("shared") ? "shared" : "private";
  const { lookup } = await space.read();
  // A person is asked about a preference once, however often they state it.
  const isOffered = (record: TransferRecord): boolean =>
    "content" in record &&
    record.kind === "rule" &&
    !!record.thread &&
    !!lookup.byText(
      record.content,
      (rule) => rule.kind === "rule" && rule.project === (project ?? null) && rule.thread !== record.thread,
    );
  const placed = records
    .filter((record) => !isOffered(record))
    .map((record) => ({ ...record, project, ...("content" in record && { visibility }) }));
  const { imported, updated } = await mergeRecords(context, placed, {
    trust: false,
    dry_run: false,
    background: records.length > ORDINARY_TURN,
  });
  if (imported + updated === 0) return;
  await space.write((draft) => draft.setBookmark(CAPTURE_BOOKMARK, { at: isoTime(now), memories: imported + updated }));
}

/** Records that a session's capture was turned off, or on again. What it said before `at` stays out. */
export async function noteOptOut(
  { space }: Context,
  session: string,
  wish: { closed: boolean; at: number; forked?: boolean },
): Promise<void> {
  const known = (await space.read()).catalog.optOuts.get(session);
  if (!wish.forked && wish.closed === (known?.closed ?? false)) return;
  await space.write((draft) =>
    draft.setOptOut({ session, closed: wish.closed, since: Math.max(wish.at, (known?.since ?? 0) + 1) }),
  );
}
