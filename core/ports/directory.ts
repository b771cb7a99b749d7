import type { Visibility } from "../model/memory.ts";

export const ROLES = ["reader", "writer", "maintainer"] as const;
export type Role = (typeof ROLES)[number];

/** An API key, of which only the hash is kept. A user has one of their own, and one for each agent. */
export interface Key {
  readonly key_hash: string;
  readonly user_id: string;
  /** Null for a person's own key. */
  readonly agent_id: string | null;
  /** Visibilities, and the agents whose memories it may read. Naming none of a sort allows all of that sort. */
  readonly can_read: readonly string[];
  readonly can_write: readonly Visibility[];
  readonly description: string;
  readonly created_at: number;
  readonly revoked_at: number | null;
}

export interface Member {
  readonly team: string;
  readonly user_id: string;
  readonly role: Role;
}

/** Who may come in. It is read on every keyed request, so a revocation holds at once on every replica. */
export interface Directory {
  key(hash: string): Promise<Key | undefined>;
  /** One user's keys, or everybody's. */
  keys(user?: string): Promise<Key[]>;
  /** Takes the place of the key that this user and agent had. */
  putKey(key: Key): Promise<void>;
  members(filter?: { team?: string; user?: string }): Promise<Member[]>;
  putMember(member: Member): Promise<void>;
  removeMember(team: string, user: string): Promise<void>;
}
