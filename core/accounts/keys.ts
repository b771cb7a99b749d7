import { createHmac, randomBytes } from "node:crypto";
import { isoTime, isoTimeOrNull } from "../dates.ts";
import { sha256 } from "../hashes.ts";
import { nextStamp } from "../merge/stamps.ts";
import type { Context } from "../operation.ts";
import type { Key } from "../ports/directory.ts";
import type { Draft } from "../space/draft.ts";

/** What may be shown of a key at any time. */
export interface KeyView extends Omit<Key, "key_hash" | "created_at" | "revoked_at"> {
  created_at: string;
  revoked_at: string | null;
}

export interface IssuedKey extends KeyView {
  api_key: string;
  /** It took the place of a key that worked until now. */
  rotated: boolean;
  warning: string;
}

export type Grant = Omit<Key, "key_hash" | "created_at" | "revoked_at">;

export function viewOfKey({ key_hash: _, ...key }: Key): KeyView {
  return { ...key, created_at: isoTime(key.created_at), revoked_at: isoTimeOrNull(key.revoked_at) };
}

/** The key of a user's agent, or with null the user's own, even if it was revoked. */
export async function keyHeldBy({ ports }: Context, user: string, agent: string | null): Promise<Key | undefined> {
  return (await ports.directory.keys(user)).find((key) => key.agent_id === agent);
}

/**
 * Makes a key in YourMemory's form for the grant that `decide` gives, and keeps only its hash. The key that its holder
 * had stops working.
 *
 * A retry must get the same key, which is stored nowhere. So the key is derived from a random salt, which is kept with
 * the reply, and from the request's id and key, which are not.
 */
export async function issueKey(context: Context, decide: (draft: Draft) => Promise<Grant>): Promise<IssuedKey> {
  const { caller, ports, space, now } = context;
  const request = `${caller.api_key} ${caller.request_id ?? crypto.randomUUID()}`;
  const keyFrom = (salt: string): string => `ym_${createHmac("sha256", salt).update(request).digest("base64url")}`;
  const { salt, ...issued } = await space.write(async (draft) => {
    const grant = await decide(draft);
    const former = await keyHeldBy(context, grant.user_id, grant.agent_id);
    const salt = randomBytes(32).toString("hex");
    // An import keeps the later of two keys, so a successor is later even if the clock went back.
    const created_at = nextStamp(former?.created_at ?? 0, now);
    const key: Key = { ...grant, key_hash: sha256(keyFrom(salt)), created_at, revoked_at: null };
    await ports.directory.putKey(key);
    // The reply is kept only with a commit.
    draft.setBookmark("last-key", now);
    return { ...viewOfKey(key), rotated: former?.revoked_at === null, salt };
  }, sha256(request));
  return {
    ...issued,
    api_key: keyFrom(salt),
    warning: "Save this key now. Only its hash is kept, so it cannot be shown again.",
  };
}

export async function revokeKey({ ports, now }: Context, key: Key): Promise<KeyView> {
  const revoked = { ...key, revoked_at: key.revoked_at ?? now };
  await ports.directory.putKey(revoked);
  return viewOfKey(revoked);
}
