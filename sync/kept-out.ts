/** What stays on this machine. */
import { mergeProjects } from "../core/merge/projects.ts";
import type { Memory } from "../core/model/memory.ts";
import type { TransferRecord } from "../core/model/records.ts";
import type { Catalog, Project } from "../core/ports/store.ts";
import { isShared } from "../core/projects/identity.ts";
import { ofType } from "./pieces.ts";

/** What a project is known by through a rename, a merge, and a store that starts anew. */
export function marksOf({ uids, aliases }: Project): string[] {
  return [...uids, ...aliases.filter((alias) => !isShared(alias))];
}

export function keptOutProjects({ projects }: Pick<Catalog, "projects">, excluded: readonly string[]): Project[] {
  return [...projects.values()].filter((project) => marksOf(project).some((mark) => excluded.includes(mark)));
}

/** A repository's notes reach the other machines with the repository. */
export function travelsIn(catalog: Catalog, excluded: readonly string[]): (memory: Memory) => boolean {
  const names = new Set<string | null>(keptOutProjects(catalog, excluded).map(({ name }) => name));
  return (memory) => !names.has(memory.project) && memory.origin !== "repository";
}

/** A file's records, without those that would come into a project that is kept out. */
export function admitted(records: TransferRecord[], catalog: Catalog, excluded: readonly string[]): TransferRecord[] {
  if (excluded.length === 0) return records;
  const incoming = ofType(records, "project").map(({ name, aliases, uids, named_at }) => ({
    name,
    aliases,
    uids: uids ?? [],
    named_at: named_at ?? 0,
  }));
  const merge = mergeProjects(catalog.projects.values(), incoming, true);
  const here = keptOutProjects(merge, excluded).map(({ name }) => name);
  const isOut = (project: string | null | undefined): boolean =>
    here.includes(merge.localNames.get(project ?? "") ?? "");
  const uids = new Set(ofType(records, "memory").flatMap(({ uid, project }) => (isOut(project) ? [uid] : [])));
  return records.filter((record) => {
    if (record.type === "project") return !isOut(record.name);
    if (record.type === "activity") return !isOut(record.project);
    return !("uid" in record && uids.has(record.uid));
  });
}
