/**
 * At a session's start, stores what was done in its project in clients whose hooks did not run, or that have none. The
 * hook waits for the first step, so that the work can be handed over at once.
 */
import { existsSync } from "node:fs";
import type { RecordedSession } from "../clients/adapter.ts";
import { type Followed, followedIn } from "../clients/history/followed.ts";
import { foundIn, outermost, sessionRecords } from "../clients/history/history-records.ts";
import { isExcluded } from "../clients/opt-out.ts";
import { ADAPTERS } from "../clients/registry.ts";
import { storeCaptured } from "../core/capture/store-captured.ts";
import { MemoryError } from "../core/errors.ts";
import { DAY } from "../core/forgetting/strength.ts";
import { DIGEST_REF } from "../core/model/memory.ts";
import type { Context } from "../core/operation.ts";
import type { Settings } from "../home/settings.ts";
import { CATCH_UP, cursorOf, isInProject } from "./capture-transcript.ts";

export const CAUGHT_UP_BOOKMARK = "caught-up:";
const FIRST_STEP_MS = 1000;
/** A file's time may be coarser than the clock. */
const SLACK_MS = 2000;

/** For one project: when its histories were last read, and when capture was last seen to be off in it. */
interface Mark {
  readonly read: number;
  readonly closed: number;
}

/** `settings` are the file's. `isClosed`: the session that is starting is not captured, and so stores nothing. */
export async function* catchUp(context: Context, settings: Settings, isClosed: boolean): AsyncGenerator<void> {
  const { caller, ports, space, now } = context;
  const root = caller.project?.root;
  const followed = followedIn(settings.home).filter(({ user }) => user === caller.user);
  if (!root || followed.length === 0) return;
  const key = CAUGHT_UP_BOOKMARK + root;
  const { read = 0, closed = 0 } = ((await ports.store.bookmark(space.name, key)) ?? {}) as Partial<Mark>;
  const move = (mark: Mark): Promise<void> => space.write((draft) => draft.setBookmark(key, mark));
  const started = Date.now();
  if (!settings.hooks || !settings.capture || isExcluded(settings.capture_exclude, root, caller.project))
    return await move({ read: started, closed: now });
  if (isClosed) return;

  const oldest = Math.max(closed, settings.episode_retention_days ? now - settings.episode_retention_days * DAY : 0);
  let isChanged = false;
  for await (const [session, { client, since }] of changedSessions(
    followed,
    root,
    Math.max(read, started - CATCH_UP),
  )) {
    isChanged = true;
    if (!(await isOurs(context, settings, session))) continue;
    const keeping = { client, name: null, project: caller.project, commands: settings.capture_commands };
    try {
      for await (const records of sessionRecords(session, keeping, Math.max(since, oldest))) {
        await storeCaptured(context, records);
        if (Date.now() - started > FIRST_STEP_MS) yield;
      }
    } catch (error) {
      // One file that cannot be read must not keep the others out. An import names it.
      if (error instanceof MemoryError && error.code !== "refused") throw error;
    }
  }
  if (isChanged) await move({ read: started - SLACK_MS, closed });
}

async function* changedSessions(
  followed: readonly Followed[],
  root: string,
  after: number,
): AsyncGenerator<[RecordedSession, Followed]> {
  for (const [client, entries] of Map.groupBy(followed, ({ client }) => client)) {
    const history = await ADAPTERS.find(({ id }) => id === client)?.history?.();
    if (!history) continue;
    const own = history.inProject ? outermost(history.folders(root)) : entries.flatMap(({ place }) => place ?? []);
    const entry = entries.find(({ place }) => place === undefined || own.includes(place));
    if (!entry) continue;
    for await (const found of foundIn(
      history,
      own.filter((place) => existsSync(place)),
      () => {},
      Math.max(after, entry.since - SLACK_MS),
    ))
      if ("events" in found) yield [found, entry];
  }
}

/** Not if hooks follow its file, or if they ran with a key, whose rights the rest of it must have too. */
async function isOurs(context: Context, settings: Settings, { id, file, folder }: RecordedSession): Promise<boolean> {
  if (!folder || (await cursorOf(context, file)) || !(await isInProject(context, folder))) return false;
  const { lookup } = await context.space.read();
  const digest = lookup.byRef({ thread: id, ref: DIGEST_REF, project: null, origin: "captured" });
  return (
    !digest?.agent_id &&
    digest?.visibility !== "private" &&
    !isExcluded(settings.capture_exclude, folder, context.caller.project)
  );
}
