import { Updates } from "../changes/updates.ts";
import type { Memory } from "../model/memory.ts";
import type { Context } from "../operation.ts";
import { purge, refDigest } from "../write/purge.ts";
import { DAY } from "./strength.ts";

/** Destroys captured episodes that were said more than `days` ago, unless they are pinned or correct what stays. */
export async function expireEpisodes(context: Context, days: number): Promise<void> {
  const { space, now } = context;
  const isExpired = ({ kind, origin, pinned, created_at }: Memory): boolean =>
    kind === "episode" && origin === "captured" && !pinned && created_at < now - days * DAY;
  const { index } = await space.read();
  const needed = new Updates(context, index).neededBy((memory) => !isExpired(memory));
  const expired = [...index.all()].filter((memory) => isExpired(memory) && !needed.has(memory.id));
  if (expired.length === 0) return;
  // The tombstone keeps this message from coming back, and leaves its words free to be said again.
  await purge(
    context,
    expired.map((each) => ({ uid: each.uid, digests: [refDigest(each)], purged_at: now })),
  );
}
