import { digest } from "../digest.ts";
import type { Memory } from "../memory.ts";
import type { Context } from "../operation.ts";
import { pagesOf } from "../queue.ts";
import { refKey } from "../space/lookup.ts";
import { DAY } from "../strength.ts";
import { erasing } from "../write/purge.ts";

/** Destroys captured episodes that were said more than `days` ago, unless they are pinned. */
export async function expireEpisodes(context: Context, days: number): Promise<void> {
  const { space, now } = context;
  const isExpired = ({ kind, origin, pinned, created_at }: Memory): boolean =>
    kind === "episode" && origin === "captured" && !pinned && created_at < now - days * DAY;
  const expired = [...(await space.read()).index.all()].filter(isExpired);
  if (expired.length === 0) return;
  await erasing(context, async () => {
    for (const page of pagesOf(expired, 500)) {
      await space.write((draft) => {
        // The tombstone keeps this message from coming back, and leaves its words free to be said again.
        for (const each of page)
          draft.remove(each.id, { uid: each.uid, digests: [digest(refKey(each))], purged_at: now });
      });
    }
  });
}
