import * as z from "zod";
import { MemoryError } from "../errors.ts";
import { label } from "../fields.ts";
import { select } from "../filter.ts";
import { isCurrent } from "../memory.ts";
import { type Context, operation } from "../operation.ts";
import { findProject, giveAliases, projectChoice, requireProject } from "../projects.ts";
import type { Draft } from "../space/draft.ts";
import type { Project } from "../store.ts";

export interface ProjectView extends Project {
  memories: number;
  last_used: string | null;
  /** Whether the caller is in it. */
  current: boolean;
}

export const listProjects = operation({
  action: "list projects",
  input: z.object({}),
  async run(context): Promise<{ projects: ProjectView[] }> {
    const { actor, caller, space } = context;
    const replica = await space.read();
    const { catalog } = replica;
    const members = Map.groupBy(select(context, replica, {}).filter(isCurrent), (memory) => memory.project);
    const current = caller.project && findProject(catalog, caller.project);
    const projects = [...catalog.projects.values()].map((project) => ({
      ...project,
      memories: members.get(project.name)?.length ?? 0,
      last_used: catalog.activity.get(project.name)?.at(-1) ?? null,
      current: project === current,
    }));
    const shown = projects.filter((project) => !actor.isAgent || project.memories > 0);
    return { projects: shown.sort((a, b) => a.name.localeCompare(b.name)) };
  },
});

interface Moved {
  project: string;
  moved: number;
}

export const renameProject = operation({
  action: "rename the project",
  input: z.object({ from: projectChoice, to: label }),
  run(context, { from, to }): Promise<Moved> {
    return reshape(context, (draft) => {
      const old = requireProject(draft.replica.catalog, from);
      if (draft.replica.catalog.projects.has(to)) {
        throw new MemoryError(
          "conflict",
          `Cannot rename ${old.name}: "${to}" exists. Join them with \`memory project merge\`.`,
        );
      }
      return move(context, draft, old, to);
    });
  },
});

export const mergeProjects = operation({
  action: "merge the projects",
  input: z.object({ from: projectChoice, into: projectChoice }),
  run(context, asked): Promise<Moved> {
    return reshape(context, (draft) => {
      const [from, into] = [asked.from, asked.into].map((choice) => requireProject(draft.replica.catalog, choice));
      if (from === into) throw new MemoryError("invalid", `Cannot merge ${from.name} into itself. Name two projects.`);
      return move(context, draft, from, into.name);
    });
  },
});

/** Makes the caller's folder part of a project. What the folder stored before stays where it is. */
export const linkProject = operation({
  action: "link the project",
  input: z.object({ name: label }),
  run(context, { name }): Promise<Project> {
    return reshape(context, (draft) => {
      const folder = context.caller.project;
      if (!folder)
        throw new MemoryError("refused", "Cannot link: this folder is no project. Run it in the project's folder.");
      giveAliases(draft, name, folder.aliases);
      return requireProject(draft.replica.catalog, name);
    });
  },
});

async function reshape<T>({ actor, caller, space }: Context, decide: (draft: Draft) => T): Promise<T> {
  if (!actor.keeper && !actor.mayApprove) {
    throw new MemoryError("forbidden", "Cannot change projects as an agent. Ask a person to run `memory project`.");
  }
  return space.write(decide, caller.request_id);
}

function move({ now }: Context, draft: Draft, from: Project, into: string): Moved {
  const { index, catalog } = draft.replica;
  const memories = [...index.all()].filter((memory) => memory.project === from.name);
  for (const memory of memories) draft.edit(memory, { project: into }, now);
  draft.addActivity(into, catalog.activity.get(from.name) ?? []);
  draft.setActivity(from.name, null);
  draft.setProject(from.name, null);
  giveAliases(draft, into, from.aliases);
  return { project: into, moved: memories.length };
}
