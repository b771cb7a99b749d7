import { randomBytes } from "node:crypto";
import { isoTime, isoTimeOrNull } from "../dates.ts";
import { digest } from "../digest.ts";
import type { Key } from "../directory.ts";
import type { Context } from "../operation.ts";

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
export async function keyHeldBy({ parts }: Context, user: string, agent: string | null): Promise<Key | undefined> {
  return (await parts.directory.keys(user)).find((key) => key.agent_id === agent);
}

/** Makes a key in YourMemory's form, and keeps only its hash. The `former` key of its holder stops working. */
export async function issueKey({ parts, now }: Context, grant: Grant, former: Key | undefined): Promise<IssuedKey> {
  const api_key = `ym_${randomBytes(32).toString("base64url")}`;
  // An import keeps the later of two keys, so a successor is later even if the clock went back.
  const created_at = Math.max(now, (former?.created_at ?? 0) + 1);
  const key: Key = { ...grant, key_hash: digest(api_key), created_at, revoked_at: null };
  await parts.directory.putKey(key);
  return {
    ...viewOfKey(key),
    api_key,
    rotated: former?.revoked_at === null,
    warning: "Save this key now. Only its hash is kept, so it cannot be shown again.",
  };
}

export async function revokeKey({ parts, now }: Context, key: Key): Promise<KeyView> {
  const revoked = { ...key, revoked_at: key.revoked_at ?? now };
  await parts.directory.putKey(revoked);
  return viewOfKey(revoked);
}
