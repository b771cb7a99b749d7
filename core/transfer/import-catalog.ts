import { ownerOf, userName } from "../access.ts";
import type { Key } from "../directory.ts";
import type { Context } from "../operation.ts";
import { ensureProject, findProject } from "../projects.ts";
import type { CheckedRecord, RecordOf } from "../records.ts";
import type { Space } from "../space/space.ts";
import { WHOLE_SPACE } from "../store.ts";
import { erasing } from "../write/purge.ts";

/** What each importing client's project names are called here. It outlives a batch, as later batches use the names. */
const localNames = new WeakMap<Space, Map<string, string>>();

function nameKey({ caller }: Context, name: string): string {
  return `${caller.client_id ?? ""} ${name}`;
}

export function localProject(context: Context, name: string): string {
  return localNames.get(context.space)?.get(nameKey(context, name)) ?? name;
}

/** Takes in projects and their days of use. A project that is known here by an alias keeps the name that it has here. */
export async function importProjects(
  context: Context,
  records: readonly CheckedRecord[],
  dryRun: boolean,
): Promise<void> {
  const { actor, space } = context;
  const projects = records.filter((record) => record.type === "project");
  const activity = records.filter((record) => record.type === "activity");
  if (projects.length + activity.length === 0 || !actor.mayWrite("shared")) return;
  const names = localNames.get(space) ?? new Map<string, string>();
  localNames.set(space, names);
  await space.write((draft) => {
    for (const project of projects) {
      const name = dryRun ? findProject(draft.replica.catalog, project)?.name : ensureProject(draft, project);
      if (name === undefined || name === project.name) names.delete(nameKey(context, project.name));
      else names.set(nameKey(context, project.name), name);
    }
    if (dryRun || actor.isAgent) return;
    for (const { project, days } of activity) {
      draft.addActivity(project === null ? WHOLE_SPACE : localProject(context, project), days);
    }
  });
}

/** A memory that was purged elsewhere is purged here too. Returns how many were. */
export async function importTombstones(context: Context, records: readonly RecordOf<"tombstone">[]): Promise<number> {
  const { actor, space } = context;
  if (records.length === 0 || actor.isAgent || !actor.mayWrite("shared")) return 0;
  const { lookup } = await space.read();
  let removed = 0;
  const write = (): Promise<void> =>
    space.write((draft) => {
      for (const { uid, digests, purged_at } of records) {
        const memory = draft.replica.lookup.byUid(uid);
        if (memory && actor.mayChange(memory)) {
          draft.remove(memory.id, { uid, digests, purged_at });
          removed++;
        } else if (!memory && !draft.replica.catalog.tombstones.has(uid)) {
          draft.bury({ uid, digests, purged_at });
        }
      }
    });
  const leavesBytes = records.some(({ uid, digests }) => digests.length > 0 && lookup.byUid(uid));
  await (leavesBytes ? erasing(context, write) : write());
  return removed;
}

/** Takes in keys and memberships. Of two keys for one agent the later stands, and a revocation is never undone. */
export async function importAccess(
  { parts: { directory }, space, now }: Context,
  records: readonly CheckedRecord[],
): Promise<void> {
  const owner = ownerOf(space.name);
  for (const record of records) {
    if (record.type === "member" && space.name.startsWith("team:")) {
      await directory.putMember({
        team: owner.slice("team:".length),
        user_id: userName(record.user_id),
        role: record.role,
      });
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
    if (isNews) await directory.putKey(key);
  }
}
