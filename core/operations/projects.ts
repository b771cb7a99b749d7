import * as z from "zod";
import { MemoryError } from "../errors.ts";
import { tallied } from "../filter.ts";
import { union } from "../merge/catalog.ts";
import { nextStamp } from "../merge/stamps.ts";
import { isCurrent } from "../model/memory.ts";
import { label } from "../model/schemas.ts";
import { type Context, operation } from "../operation.ts";
import type { Project } from "../ports/store.ts";
import { giveAliases, moveProjects, projectChoice, requireProject } from "../projects/catalog.ts";
import { findProject } from "../projects/identity.ts";
import type { Draft } from "../space/draft.ts";

export interface ProjectView extends Pick<Project, "name" | "aliases"> {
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
    const loaded = await space.read();
    const { catalog } = loaded;
    const members = Map.groupBy(
      tallied(context, loaded, {}).filter(({ sample }) => isCurrent(sample)),
      ({ sample }) => sample.project,
    );
    const current = caller.project && findProject(catalog, caller.project);
    const projects = [...catalog.projects.values()].map((project) => ({
      name: project.name,
      aliases: project.aliases,
      memories: members.get(project.name)?.reduce((sum, { count }) => sum + count, 0) ?? 0,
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
      const old = requireProject(draft.loaded.catalog, from);
      if (draft.loaded.catalog.projects.has(to)) {
        throw new MemoryError(
          "conflict",
          `Cannot rename ${old.name}: "${to}" exists. Join them with \`memory project merge\`.`,
        );
      }
      return move(context, draft, old, to);
    });
  },
});

export const joinProjects = operation({
  action: "merge the projects",
  input: z.object({ from: projectChoice, into: projectChoice }),
  run(context, asked): Promise<Moved> {
    return reshape(context, (draft) => {
      const [from, into] = [asked.from, asked.into].map((choice) => requireProject(draft.loaded.catalog, choice));
      if (from === into) throw new MemoryError("invalid", `Cannot merge ${from.name} into itself. Name two projects.`);
      return move(context, draft, from, into.name);
    });
  },
});

/** Makes the caller's folder part of a project. What the folder stored before stays where it is. */
export const linkProject = operation({
  action: "link the project",
  input: z.object({ name: label }),
  run(context, { name }): Promise<Pick<Project, "name" | "aliases">> {
    return reshape(context, (draft) => {
      const folder = context.caller.project;
      if (!folder)
        throw new MemoryError("refused", "Cannot link: this folder is no project. Run it in the project's folder.");
      const project = giveAliases(draft, name, folder.aliases);
      draft.setProject(name, { ...project, named_at: nextNameStamp(context, draft) });
      return { name, aliases: project.aliases };
    });
  },
});

async function reshape<T>({ actor, caller, space }: Context, decide: (draft: Draft) => T): Promise<T> {
  if (!actor.keeper && !actor.mayApprove) {
    throw new MemoryError("forbidden", "Cannot change projects as an agent. Ask a person to run `memory project`.");
  }
  return space.write(decide, caller.request_id);
}

/** Projects share one clock, since they compete for names and folders. */
function nextNameStamp({ now }: Context, { loaded }: Draft): number {
  return nextStamp(Math.max(0, ...[...loaded.catalog.projects.values()].map(({ named_at }) => named_at)), now);
}

function move(context: Context, draft: Draft, from: Project, into: string): Moved {
  const both = [from, draft.loaded.catalog.projects.get(into) ?? from];
  draft.setProject(into, {
    name: into,
    aliases: union(...both.map(({ aliases }) => aliases)),
    uids: union(...both.map(({ uids }) => uids)),
    named_at: nextNameStamp(context, draft),
  });
  draft.setProject(from.name, null);
  return { project: into, moved: moveProjects(draft, new Map([[from.name, into]])) };
}
