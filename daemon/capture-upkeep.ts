import { existsSync } from "node:fs";
import type { Context } from "../core/operation.ts";
import { expireEpisodes } from "../core/sessions/retention.ts";
import { SESSION_MARK, type Session } from "../core/sessions/session.ts";
import { DAY } from "../core/strength.ts";
import { CURSOR_MARK } from "./capture-transcript.ts";
import { readSettings } from "./settings.ts";

/** Claude Code deletes a transcript after this long, and the session can no longer be resumed. */
const SESSION_LIFE = 30 * DAY;

/** Part of the daily sweep: ends episodes' retention, and drops what is known of sessions that are over. */
export async function sweepSessions(context: Context, home: string): Promise<void> {
  const { parts, space, now } = context;
  // From the file alone: one window's environment must not make the owner delete for all.
  const { episode_retention_days: days } = await readSettings({}, { MEMORY_HOME: home });
  if (days) await expireEpisodes(context, days);
  await space.write(async (draft) => {
    for (const [key, session] of await parts.store.marks(space.name, SESSION_MARK)) {
      if ((session as Session).seen_at < now - SESSION_LIFE) draft.setMark(key, null);
    }
    for (const key of (await parts.store.marks(space.name, CURSOR_MARK)).keys()) {
      if (!existsSync(key.slice(CURSOR_MARK.length))) draft.setMark(key, null);
    }
  });
}
