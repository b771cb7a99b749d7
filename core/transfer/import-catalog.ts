import { isDeepStrictEqual } from "node:util";
import { sha256 } from "../hashes.ts";
import type { ProjectMerge } from "../merge/projects.ts";
import { mergeProjects } from "../merge/projects.ts";
import type { CheckedRecord, RecordOf } from "../model/records.ts";
import type { Context } from "../operation.ts";
import type { Project } from "../ports/store.ts";
import { WHOLE_SPACE } from "../ports/store.ts";
import { moveProjects } from "../projects/catalog.ts";
import type { Folder } from "../projects/identity.ts";
import type { Space } from "../space/space.ts";
import { purge, tombstonesFor } from "../write/purge.ts";
import type { Change, ImportOptions } from "./outcome.ts";
import { changeTo } from "./outcome.ts";

/** What each importing client's project names are called here. It outlives a batch, as later batches use the names. */
const localNames = new WeakMap<Space, Map<string, string>>();

function nameKey({ caller }: Context, name: string): string {
  return `${caller.client_id ?? ""} ${name}`;
}

export function localProject(context: Context, name: string): string {
  return localNames.get(context.space)?.get(nameKey(context, name)) ?? name;
}

/** Takes in projects, their days of use, and opt-outs. */
export async function importCatalog(
  context: Context,
  records: readonly CheckedRecord[],
  { trust, dry_run }: ImportOptions,
): Promise<Change[]> {
  const { actor, space } = context;
  const incoming = records.filter((record) => record.type === "project").map(projectOf);
  const activity = records.filter((record) => record.type === "activity");
  const optOuts = records.filter((record) => record.type === "opt-out");
  if (incoming.length + activity.length + optOuts.length === 0 || !actor.mayWrite("shared")) return [];
  const names = localNames.get(space) ?? new Map<string, string>();
  localNames.set(space, names);
  return space.write((draft) => {
    const { projects } = draft.loaded.catalog;
    const merge = mergeProjects(projects.values(), incoming, trust);
    const changes = describe(projects, merge);
    // In a dry run the memories still have their projects' old names.
    const oldNames = new Map(dry_run ? [...merge.moved].map(([before, after]) => [after, before]) : []);
    for (const [name, local] of merge.localNames) names.set(nameKey(context, name), oldNames.get(local) ?? local);
    if (dry_run) return changes;
    for (const name of [...projects.keys()]) if (!merge.projects.has(name)) draft.setProject(name, null);
    for (const [name, project] of merge.projects) {
      const known = project.uids.length > 0 ? project : { ...project, uids: [crypto.randomUUID()] };
      if (!isDeepStrictEqual(known, projects.get(name))) draft.setProject(name, known);
    }
    moveProjects(draft, merge.moved);
    if (actor.isAgent) return changes;
    for (const { project, days } of activity) {
      draft.addActivity(project === null ? WHOLE_SPACE : localProject(context, project), days);
    }
    for (const { session, closed, since } of optOuts) {
      if (trust || !draft.loaded.catalog.optOuts.has(session)) draft.setOptOut({ session, closed, since });
    }
    return changes;
  });
}

/** Format 1 knew a project that has no folder by its name alone, so its uid follows from that, as in the migration. */
function projectOf({ name, aliases, uids, named_at, loose }: RecordOf<"project">): Project & Folder {
  return {
    name,
    aliases,
    uids: uids ?? (aliases.length === 0 ? [sha256(name)] : []),
    named_at: named_at ?? 0,
    loose: loose ?? undefined,
  };
}

function describe(before: ReadonlyMap<string, Project>, { projects, moved }: ProjectMerge): Change[] {
  const kept = new Set([...before.keys()].map((name) => moved.get(name) ?? name));
  return [
    ...[...moved].map(([from, into]) => `${from} becomes ${into}`),
    ...[...projects.keys()].filter((name) => !kept.has(name)).map((name) => `${name} is added`),
  ].map((what) => ({ action: "project", what }));
}

/** A memory that was purged elsewhere is purged here too, but only on trust. */
export async function importTombstones(
  context: Context,
  records: readonly RecordOf<"tombstone">[],
  { trust, dry_run }: ImportOptions,
): Promise<Change[]> {
  const { actor, space } = context;
  if (records.length === 0) return [];
  const { lookup } = await space.read();
  const tombstones = records.map(({ uid, digests, purged_at }) => ({ uid, digests, purged_at }));
  const doomed = tombstones.flatMap(({ uid }) => lookup.byUid(uid) ?? []).filter((memory) => actor.sees(memory));
  if (trust && !dry_run) {
    // The text may have been edited here since, and no source is to bring that back either.
    const own = await tombstonesFor(
      context,
      doomed.filter(({ uid }) => records.some((each) => each.uid === uid && each.digests.length > 0)),
    );
    if (own.length > 0) await purge(context, [...own, ...tombstones]);
    else await space.write((draft) => draft.removeAll(tombstones));
  }
  return doomed.map((memory) => changeTo(memory, { action: "purge" }, trust));
}
