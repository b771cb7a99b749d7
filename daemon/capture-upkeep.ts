import { existsSync } from "node:fs";
import { expireEpisodes } from "../core/forgetting/retention.ts";
import { DAY } from "../core/forgetting/strength.ts";
import { SESSION_BOOKMARK, type Session } from "../core/injection/session.ts";
import type { Context } from "../core/operation.ts";
import { readSettings } from "../home/settings.ts";
import { CURSOR_BOOKMARK } from "./capture-transcript.ts";
import { CAUGHT_UP_BOOKMARK } from "./catch-up.ts";

/** Clients delete a transcript after about this long, and the session can no longer be resumed. */
const SESSION_LIFE = 30 * DAY;

/** Part of the daily sweep: ends episodes' retention, and drops what is known of sessions that are over. */
export async function sweepSessions(context: Context, home: string): Promise<void> {
  const { ports, space, now } = context;
  // From the file alone: one window's environment must not make the daemon delete for all.
  const { episode_retention_days: days } = await readSettings({}, { MEMORY_HOME: home });
  if (days) await expireEpisodes(context, days);
  await space.write(async (draft) => {
    for (const [key, session] of await ports.store.bookmarks(space.name, SESSION_BOOKMARK)) {
      if ((session as Session).seen_at < now - SESSION_LIFE) draft.setBookmark(key, null);
    }
    for (const prefix of [CURSOR_BOOKMARK, CAUGHT_UP_BOOKMARK]) {
      for (const key of (await ports.store.bookmarks(space.name, prefix)).keys())
        if (!existsSync(key.slice(prefix.length))) draft.setBookmark(key, null);
    }
  });
}
