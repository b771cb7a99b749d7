import * as z from "zod";
import { MemoryError } from "./errors.ts";
import { union } from "./merge/catalog.ts";
import type { ProjectRef } from "./model/caller.ts";
import type { Memory } from "./model/memory.ts";
import { label } from "./model/schemas.ts";
import type { Catalog, Project } from "./ports/store.ts";
import type { Draft } from "./space/draft.ts";

export const projectRef = z.object({
  name: label,
  aliases: z.array(z.string().max(5000)).max(20),
  root: z.string().optional(),
});

/** A project as somebody names it: by its name, or by a folder. */
export const projectChoice = z.union([label, projectRef], "must be a project's name");
export type ProjectChoice = string | ProjectRef;

/** The known project that a folder belongs to. One that has only a name so far is taken to be the folder of that name. */
export function findProject(
  { projects }: Pick<Catalog, "projects">,
  ref: Pick<Project, "name" | "aliases">,
): Project | undefined {
  for (const alias of ref.aliases) {
    for (const project of projects.values()) {
      if (project.aliases.includes(alias) && !(isPath(alias) && isOtherRepository(project, ref))) return project;
    }
  }
  const named = projects.get(ref.name);
  return named && (named.aliases.length === 0 || ref.aliases.length === 0) ? named : undefined;
}

/** The project that a read names. Naming one that does not exist is an error, not an empty answer. */
export function requireProject(catalog: Catalog, choice: ProjectChoice): Project {
  const found = typeof choice === "string" ? byName(catalog, choice) : findProject(catalog, choice);
  if (found) return found;
  const wanted = typeof choice === "string" ? `named "${choice}"` : `for ${choice.root ?? choice.name}`;
  throw new MemoryError("not_found", `There is no project ${wanted}. \`memory project list\` shows those that exist.`);
}

/** The name of the project that a write goes to, which is created, or given its new aliases, as needed. */
export function ensureProject(draft: Draft, choice: string | Pick<Project, "name" | "aliases">): string {
  const { catalog } = draft.loaded;
  const ref = typeof choice === "string" ? { name: choice, aliases: [] } : choice;
  const found = typeof choice === "string" ? byName(catalog, choice) : findProject(catalog, choice);
  if (found && ref.aliases.every((alias) => found.aliases.includes(alias))) return found.name;
  const name = found?.name ?? freeName(catalog, ref.name);
  giveAliases(draft, name, ref.aliases);
  return name;
}

/** An alias belongs to one project, so any other that had it loses it. */
export function giveAliases(draft: Draft, name: string, aliases: readonly string[]): Project {
  const { projects } = draft.loaded.catalog;
  for (const other of [...projects.values()]) {
    const kept = other.aliases.filter((alias) => !aliases.includes(alias));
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

/** What a read covers: one project (null while it has no memories) with the global memories, or everything. */
export type Scope = { project: string | null } | "all";

export function scopeOf(
  catalog: Catalog,
  asked: { project?: ProjectChoice; all_projects?: boolean },
  current: ProjectRef | undefined,
): Scope {
  if (asked.project !== undefined) return { project: requireProject(catalog, asked.project).name };
  if (asked.all_projects || !current) return "all";
  return { project: findProject(catalog, current)?.name ?? null };
}

export function inScope(scope: Scope, memory: Pick<Memory, "project">): boolean {
  return scope === "all" || memory.project === null || memory.project === scope.project;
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

function isPath(alias: string): boolean {
  return alias.startsWith("path:");
}

/** A folder can be reused for another repository: both have a remote, or both a root commit, and they differ. */
function isOtherRepository(project: Project, ref: Pick<Project, "aliases">): boolean {
  const sortOf = (alias: string): string => alias.slice(0, alias.indexOf(":"));
  return ref.aliases.some(
    (alias) => !isPath(alias) && project.aliases.some((known) => sortOf(known) === sortOf(alias)),
  );
}
