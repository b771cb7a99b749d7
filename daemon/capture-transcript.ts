/** Follows the transcripts and memory files of a client that keeps them. Each function yields between its steps. */
import { open } from "node:fs/promises";
import { basename } from "node:path";
import type { Transcripts } from "../clients/adapter.ts";
import { describeFile, filesIn } from "../clients/files.ts";
import { branchesOf } from "../clients/history/branches.ts";
import { distil } from "../core/capture/distil.ts";
import type { SessionInfo } from "../core/capture/events.ts";
import { Recorder } from "../core/capture/recorder.ts";
import { storeCaptured } from "../core/capture/store-captured.ts";
import { isoTime } from "../core/dates.ts";
import { DAY } from "../core/forgetting/strength.ts";
import { sha256 } from "../core/hashes.ts";
import { nextStamp } from "../core/merge/stamps.ts";
import type { MemoryRecord } from "../core/model/records.ts";
import type { Context } from "../core/operation.ts";
import { findProject } from "../core/projects/identity.ts";
import { pagesOf } from "../core/queue.ts";
import { resolveProject, rootAsWritten } from "../home/project.ts";

export const CURSOR_BOOKMARK = "transcript:";
const NOTES_BOOKMARK = "auto-memory:";

/** One step. The first, which a hook waits for, holds an ordinary turn. Later ones still let other sessions in. */
const STEP = { firstMemories: 32, memories: 128, events: 5000, notes: 16 };
/** Older transcripts that no hook told of are left to `memory import`. */
export const CATCH_UP = 7 * DAY;
const FINGERPRINT_BYTES = 4096;

export interface Following {
  readonly context: Context;
  readonly transcripts: Transcripts;
  readonly keyHash: string | undefined;
  readonly commands: boolean;
  /** What was said before this is past its retention. */
  readonly oldest: number;
}

/** How far a transcript has been captured. */
interface Cursor {
  /** The start of its last turn. That is read again, since a fix or a reply may be still to come. */
  readonly offset: number;
  /** Of the bytes before the offset, to notice a file that was written anew. */
  readonly fingerprint?: string;
  /** Its size and time when it was last read to the end. */
  readonly seen?: string;
  /** Only a hook with the same key captures the rest of it. */
  readonly keyHash?: string;
}

export async function cursorOf({ ports, space }: Context, path: string): Promise<Cursor | undefined> {
  return (await ports.store.bookmark(space.name, CURSOR_BOOKMARK + path)) as Cursor | undefined;
}

export async function* captureTranscript(
  following: Following,
  path: string,
  session: SessionInfo,
): AsyncGenerator<void> {
  const { context, transcripts, keyHash, commands, oldest } = following;
  const { space, caller } = context;
  const move = (to: Cursor): Promise<void> =>
    space.write((draft) => draft.setBookmark(CURSOR_BOOKMARK + path, { ...to, keyHash }));
  const [file, cursor] = [await describeFile(path), await cursorOf(context, path)];
  if (!file) return keyHash && !cursor ? await move({ offset: 0 }) : undefined;
  const seen = `${file.size} ${file.changedAt}`;
  const optOut = (await space.read()).catalog.optOuts.get(session.id);
  if (cursor?.seen === seen || optOut?.closed) return;

  let offset = cursor && cursor.fingerprint === (await fingerprintAt(path, cursor.offset)) ? cursor.offset : 0;
  const since = Math.max(oldest, optOut?.since ?? -Infinity);
  const keeping = { root: rootAsWritten((await transcripts.sessionIn(path))?.folder, caller.project), commands };
  const onBranch = branchesOf(caller.project?.root);
  const recorder = new Recorder(session, null);
  let [limit, count] = [STEP.firstMemories, 0];
  for await (const { event, turnStart } of transcripts.read(path, offset)) {
    for (const kept of event.at >= since ? distil(onBranch(event), keeping) : []) recorder.add(kept);
    offset = turnStart ?? offset;
    if (recorder.size < limit && ++count < STEP.events) continue;
    await storeCaptured(context, recorder.take());
    await move({ offset, fingerprint: await fingerprintAt(path, offset) });
    [limit, count] = [STEP.memories, 0];
    yield;
  }
  await storeCaptured(context, recorder.end());
  await move({ offset, fingerprint: await fingerprintAt(path, offset), seen });
}

/** Captures what the project's other sessions left behind, because their client was killed or ran no hooks. */
export async function* catchUpBeside(following: Following, own: string, client: string): AsyncGenerator<void> {
  const { context, transcripts, keyHash } = following;
  for (const { path, size, changedAt } of ((await transcripts.beside?.(own)) ?? []).reverse()) {
    const cursor = await cursorOf(context, path);
    const isBehind = cursor
      ? cursor.seen !== `${size} ${changedAt}` && cursor.offset !== size
      : changedAt > context.now - CATCH_UP;
    if (path === own || !isBehind || cursor?.keyHash !== keyHash) continue;
    const session = await transcripts.sessionIn(path);
    const { catalog } = await context.space.read();
    if (!session || catalog.optOuts.get(session.id)?.closed) continue;
    // Unlike paths can share a folder, as `a/b-c` and `a/b/c` do.
    if (session.folder && !(await isInProject(context, session.folder))) continue;
    yield* captureTranscript(following, path, { id: session.id, scripted: session.scripted, client });
    yield;
  }
}

export async function isInProject({ caller: { project: here }, space }: Context, folder: string): Promise<boolean> {
  const [there, { catalog }] = [resolveProject(folder, { quick: true }), await space.read()];
  const known = here && findProject(catalog, here);
  return there?.root === here?.root || (!!there && !!known && findProject(catalog, there) === known);
}

/** Stores the client's memory files that changed since they were last read, and retires those that are gone. */
export async function* captureNotes(
  { context, transcripts }: Following,
  transcript: string,
  client: string,
): AsyncGenerator<void> {
  const { caller, ports, space, now } = context;
  const { notes } = transcripts;
  if (!notes) return;
  for (const folder of notes.folders(transcript, caller.project)) {
    const key = NOTES_BOOKMARK + folder;
    const known = ((await ports.store.bookmark(space.name, key)) ?? {}) as Record<string, number>;
    const files = await filesIn(folder, ".md");
    const times = Object.fromEntries(files.map(({ path, changedAt }) => [basename(path), changedAt]));
    const names = Object.keys({ ...known, ...times }).filter((name) => known[name] !== times[name]);
    for (const page of pagesOf(names, STEP.notes)) {
      if (page[0] !== names[0]) yield;
      const { lookup, catalog } = await space.read();
      const project = (caller.project && findProject(catalog, caller.project)?.name) ?? null;
      const records = page.map(async (name): Promise<MemoryRecord[]> => {
        const file = files.find(({ path }) => basename(path) === name);
        const record = file && (await notes.read(file));
        const ref = notes.refOf(name);
        const stored =
          project !== null || !caller.project
            ? lookup.byRef({ project, thread: null, ref, origin: "captured" })
            : undefined;
        // Dated now, so that a file which has gone back to an earlier text still counts as changed.
        const updated_at = stored && isoTime(nextStamp(stored.updated_at, now));
        if (record)
          return [{ ...record, client, state: stored?.state === "superseded" ? "active" : undefined, updated_at }];
        return stored?.origin === "captured"
          ? [{ ref, origin: "captured", content: stored.content, state: "superseded", valid_to: isoTime(now) }]
          : [];
      });
      await storeCaptured(context, (await Promise.all(records)).flat());
    }
    if (names.length > 0) await space.write((draft) => draft.setBookmark(key, times));
  }
}

/** Tells the bytes before an offset from others, so that a cursor is not used on a file that was replaced. */
async function fingerprintAt(path: string, offset: number): Promise<string> {
  await using file = await open(path);
  const length = Math.min(offset, FINGERPRINT_BYTES);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, offset - length);
  return sha256(buffer.toString("latin1", 0, bytesRead));
}
