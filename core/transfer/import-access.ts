import { ownerOf, userName } from "../access/actor.ts";
import type { CheckedRecord } from "../model/records.ts";
import type { Context } from "../operation.ts";
import type { Key } from "../ports/directory.ts";
import type { Change, ImportOptions } from "./outcome.ts";

/** Takes in keys and memberships. Of two keys for one agent the later stands, and a revocation is never undone. */
export async function importAccess(
  { ports: { directory }, space, now }: Context,
  records: readonly CheckedRecord[],
  { dry_run }: ImportOptions,
): Promise<Change[]> {
  const changes: Change[] = [];
  const owner = ownerOf(space.name);
  for (const record of records) {
    if (record.type === "member" && space.name.startsWith("team:")) {
      const member = { team: owner.slice("team:".length), user_id: userName(record.user_id), role: record.role };
      const [known] = await directory.members({ team: member.team, user: member.user_id });
      if (known?.role === member.role) continue;
      changes.push({ action: "member", what: `${member.user_id} becomes a ${member.role} of ${member.team}` });
      if (!dry_run) await directory.putMember(member);
    }
    if (record.type !== "agent") continue;
    const { key_hash, agent_id, can_read, can_write } = record;
    const key: Key = {
      key_hash,
      user_id: owner,
      agent_id,
      can_read,
      can_write,
      description: record.description ?? "",
      created_at: record.created_at ?? now,
      revoked_at: record.revoked_at ?? null,
    };
    const holder = await directory.key(key_hash);
    const rival = (await directory.keys(owner)).find((other) => other.agent_id === agent_id);
    const isNews = holder
      ? holder.user_id === owner &&
        holder.agent_id === agent_id &&
        holder.revoked_at === null &&
        key.revoked_at !== null
      : !rival || rival.created_at < key.created_at;
    if (!isNews) continue;
    const what = `the key of ${agent_id ?? owner} is ${key.revoked_at !== null ? "revoked" : rival ? "replaced" : "added"}`;
    changes.push({ action: "key", what });
    if (!dry_run) await directory.putKey(key);
  }
  return changes;
}
