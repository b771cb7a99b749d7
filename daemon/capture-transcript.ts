import { basename, dirname } from "node:path";
import { describeFile, filesIn } from "../clients/claude-code/folders.ts";
import { fingerprintAt, readSlice } from "../clients/claude-code/transcript.ts";
import { keepMessages } from "../core/capture/store-captured.ts";
import { DAY } from "../core/forgetting/strength.ts";
import type { Context } from "../core/operation.ts";
import type { Delivery } from "../home/inbox.ts";
import { resolveProject } from "../home/project.ts";

export const CURSOR_BOOKMARK = "transcript:";

/** One step. The first, which a hook waits for, holds an ordinary turn. Later ones still let other sessions in. */
const SLICE = { firstMessages: 32, messages: 128, bytes: 8 << 20 };
/** Older transcripts that no hook told of are left to `memory import`. */
const CATCH_UP = 7 * DAY;

/** How far a transcript has been captured. */
interface Cursor {
  readonly offset: number;
  /** Of the bytes before the offset, to notice a file that was written anew. */
  readonly fingerprint?: string;
}

async function cursorOf({ ports, space }: Context, path: string): Promise<Cursor | undefined> {
  return (await ports.store.bookmark(space.name, CURSOR_BOOKMARK + path)) as Cursor | undefined;
}

function moveCursor(context: Context, path: string, change: Partial<Cursor>): Promise<void> {
  return context.space.write(async (draft) => {
    draft.setBookmark(CURSOR_BOOKMARK + path, { offset: 0, ...(await cursorOf(context, path)), ...change });
  });
}

/** Records that a session's capture was turned off, or on again. A fork starts as if it had been off until now. */
export async function noteOptOut(
  { space, now }: Context,
  { session, closed = false, at = now, since }: Delivery,
): Promise<void> {
  const known = (await space.read()).catalog.optOuts.get(session);
  if (since === undefined && closed === (known?.closed ?? false)) return;
  const changedAt = Math.max(since ?? at, (known?.since ?? 0) + 1);
  await space.write((draft) => draft.setOptOut({ session, closed, since: changedAt }));
}

/** Captures what is new in a transcript and was said after `oldest`. It yields between slices. */
export async function* captureTranscript(
  context: Context,
  path: string,
  thread: string,
  oldest: number,
): AsyncGenerator<void> {
  for (let limit = SLICE.firstMessages; await describeFile(path); limit = SLICE.messages) {
    const cursor = (await cursorOf(context, path)) ?? { offset: 0 };
    if ((await context.space.read()).catalog.optOuts.get(thread)?.closed) return;
    const from = cursor.fingerprint === (await fingerprintAt(path, cursor.offset)) ? cursor.offset : 0;
    const { messages, next, done } = await readSlice(path, from, limit, SLICE.bytes);
    await keepMessages(
      context,
      thread,
      messages.filter(({ at }) => Date.parse(at) >= oldest),
    );
    if (next !== cursor.offset || from !== cursor.offset) {
      await moveCursor(context, path, { offset: next, fingerprint: await fingerprintAt(path, next) });
    }
    if (done) return;
    yield;
  }
}

/** Captures what the project's other sessions left behind, because their client was killed or ran no hooks. */
export async function* catchUpBeside(context: Context, own: string, oldest: number): AsyncGenerator<void> {
  if (basename(dirname(dirname(own))) !== "projects") return;
  for (const { path, size, changedAt } of (await filesIn(dirname(own), ".jsonl")).reverse()) {
    const cursor = await cursorOf(context, path);
    const isBehind = cursor ? cursor.offset !== size : changedAt > context.now - CATCH_UP;
    if (path === own || !isBehind) continue;
    const [first] = (await readSlice(path, 0, 1, SLICE.bytes)).messages;
    // Unlike paths can share a folder, as `a/b-c` and `a/b/c` do.
    if (first?.cwd && resolveProject(first.cwd)?.root !== context.caller.project?.root) continue;
    yield* captureTranscript(context, path, first?.session ?? basename(path, ".jsonl"), oldest);
    yield;
  }
}
