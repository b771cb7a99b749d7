import type { Caller } from "../model/caller.ts";
import type { Memory } from "../model/memory.ts";
import type { Catalog } from "../ports/store.ts";
import { type ProjectChoice, requireProject } from "./catalog.ts";
import { findProject } from "./identity.ts";

/** What a read covers: everything, or the global memories and some projects'. */
export type Scope = "all" | ProjectScope;

export interface ProjectScope {
  /** Null while it has no memories, and outside any project. */
  readonly project: string | null;
  /** For a submodule. */
  readonly parent?: string;
  readonly outside?: true;
}

export function scopeOf(
  catalog: Catalog,
  asked: { project?: ProjectChoice; all_projects?: boolean },
  caller: Pick<Caller, "project" | "channel">,
): Scope {
  if (asked.project !== undefined) return { project: requireProject(catalog, asked.project).name };
  // Outside a project a person may search them all, but a hook would carry one project's talk into the others.
  return asked.all_projects || (!caller.project && caller.channel !== "hook") ? "all" : scopeHere(catalog, caller);
}

export function scopeHere(catalog: Catalog, { project: folder }: Pick<Caller, "project">): ProjectScope {
  if (!folder) return { project: null, outside: true };
  const parent = folder.parent && findProject(catalog, folder.parent)?.name;
  return { project: findProject(catalog, folder)?.name ?? null, parent };
}

/** What was captured outside any project is not global: nobody chose that it should hold everywhere. */
export function inScope(scope: Scope, memory: Pick<Memory, "project" | "origin" | "approved" | "pinned">): boolean {
  if (scope === "all") return true;
  if (memory.project !== null) return memory.project === scope.project || memory.project === scope.parent;
  return memory.origin !== "captured" || scope.outside === true || memory.approved || memory.pinned;
}
