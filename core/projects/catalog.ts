import * as z from "zod";
import { MemoryError } from "../errors.ts";
import { union } from "../merge/catalog.ts";
import type { ProjectRef } from "../model/caller.ts";
import { label } from "../model/schemas.ts";
import type { Catalog, Project } from "../ports/store.ts";
import type { Draft } from "../space/draft.ts";
import type { Folder } from "./identity.ts";
import { findProject, isShared, ofSort } from "./identity.ts";

export const projectRef = z.object({
  name: label,
  aliases: z.array(z.string().max(5000)).max(20),
  root: z.string().optional(),
  loose: z.boolean().optional(),
});

/** A project as somebody names it: by its name, or by a folder. */
export const projectChoice = z.union([label, projectRef], "must be a project's name");
export type ProjectChoice = string | ProjectRef;

/** The project that a read names. Naming one that does not exist is an error, not an empty answer. */
export function requireProject(catalog: Catalog, choice: ProjectChoice): Project {
  const found = typeof choice === "string" ? byName(catalog, choice) : findProject(catalog, choice);
  if (found) return found;
  const wanted = typeof choice === "string" ? `named "${choice}"` : `for ${choice.root ?? choice.name}`;
  throw new MemoryError("not_found", `There is no project ${wanted}. \`memory project list\` shows those that exist.`);
}

/** The name of the project that a write goes to, which is created, or given its new aliases, as needed. */
export function ensureProject(draft: Draft, choice: string | Folder): string {
  const { catalog } = draft.loaded;
  const ref = typeof choice === "string" ? { name: choice, aliases: [] } : choice;
  const found = typeof choice === "string" ? byName(catalog, choice) : findProject(catalog, choice);
  const { aliases, loose }: Folder = ref;
  if (found && (loose || aliases.every((alias) => found.aliases.includes(alias))) && found.aliases.length > 0) {
    if (!loose) dropFormerRemotes(draft, found, aliases);
    return found.name;
  }
  if (found && aliases.length === 0) return found.name;
  const project = giveAliases(draft, found?.name ?? freeName(catalog, ref.name), aliases);
  dropFormerRemotes(draft, project, aliases);
  return project.name;
}

/** A project's only checkout has left its remote. That may be a template, whose next clone is another project. */
function dropFormerRemotes(draft: Draft, project: Project, aliases: readonly string[]): void {
  const [path, ...others] = ofSort("path", project.aliases);
  if (others.length > 0 || !aliases.includes(path)) return;
  const former = [...ofSort("remote", project.aliases), ...ofSort("origin", project.aliases)].filter(
    (alias) => !aliases.includes(alias),
  );
  if (former.length > 0)
    draft.setProject(project.name, { ...project, aliases: project.aliases.filter((alias) => !former.includes(alias)) });
}

/** An alias belongs to one project, unless it is a commit, so any other that had it loses it. */
export function giveAliases(draft: Draft, name: string, aliases: readonly string[]): Project {
  const { projects } = draft.loaded.catalog;
  for (const other of [...projects.values()]) {
    const kept = other.aliases.filter((alias) => !aliases.includes(alias) || isShared(alias));
    if (other.name !== name && kept.length < other.aliases.length)
      draft.setProject(other.name, { ...other, aliases: kept });
  }
  const known = projects.get(name) ?? { name, aliases: [], uids: [crypto.randomUUID()], named_at: 0 };
  const project = { ...known, aliases: union(known.aliases, aliases) };
  draft.setProject(name, project);
  return project;
}

/** Moves memories and days of use to their projects' new names, all at once, as two projects may have swapped theirs. */
export function moveProjects(draft: Draft, moved: ReadonlyMap<string, string>): number {
  const { index, catalog } = draft.loaded;
  const memories = moved.size === 0 ? [] : [...index.all()].filter(({ project }) => moved.has(project ?? ""));
  for (const memory of memories) draft.put({ ...memory, project: moved.get(memory.project ?? "") ?? null });
  const days = [...moved].map(([from, into]) => [into, catalog.activity.get(from) ?? []] as const);
  for (const from of moved.keys()) draft.setActivity(from, null);
  for (const [into, used] of days) draft.addActivity(into, used);
  return memories.length;
}

function byName({ projects }: Catalog, name: string): Project | undefined {
  const exact = projects.get(name);
  if (exact) return exact;
  const alike = [...projects.values()].filter((project) => project.name.toLowerCase() === name.toLowerCase());
  if (alike.length <= 1) return alike[0];
  const names = alike.map((project) => project.name).join(" or ");
  throw new MemoryError(
    "conflict",
    `The project "${name}" is ambiguous: it may be ${names}. Give its exact name or its path.`,
  );
}

export function freeName({ projects }: Pick<Catalog, "projects">, wanted: string): string {
  let name = wanted;
  for (let n = 2; projects.has(name); n++) name = `${wanted}-${n}`;
  return name;
}
