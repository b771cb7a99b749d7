/**
 * Which of another store's projects are which of ours, and what each is called afterwards.
 *
 * A project is known by its uids, else by its aliases, else by its name. A rename stamps the name, and a merge of two
 * projects joins their uids, so both reach other stores without touching any memory.
 */

import type { Project } from "../ports/store.ts";
import { freeName } from "../projects/catalog.ts";
import { findProject, hasSameHistory, isShared } from "../projects/identity.ts";
import { union } from "./catalog.ts";

export interface ProjectMerge {
  /** Every project afterwards, by name. */
  readonly projects: Map<string, Project>;
  /** The new name of each local project that was renamed, or merged into another. */
  readonly moved: Map<string, string>;
  /** What each incoming project is called here. */
  readonly localNames: Map<string, string>;
}

/** One project while the two lists are joined, with the names that it had on each side. */
interface Entry {
  project: Project;
  local: string[];
  incoming: string[];
}

/** Only a `trusted` list renames or merges the projects that are here. */
export function mergeProjects(local: Iterable<Project>, incoming: readonly Project[], trusted: boolean): ProjectMerge {
  const entries = new Set<Entry>([...local].map((project) => ({ project, local: [project.name], incoming: [] })));
  const sharingUid = (project: Project): Entry[] =>
    [...entries].filter((entry) => entry.project.uids.some((uid) => project.uids.includes(uid)));
  // Known projects go first, since a name that one of them gives up may be a new project's by now.
  const known = incoming.filter((project) => sharingUid(project).length > 0);
  for (const project of new Set([...known, ...incoming])) {
    const same = sharingUid(project);
    const alike =
      same.length > 0
        ? undefined
        : (findProject({ projects: byName(entries) }, project) ?? sameHistory(entries, project));
    const matches = alike ? [...entries].filter((entry) => entry.project === alike) : same;
    join(entries, trusted ? matches : matches.slice(0, 1), project, trusted);
  }
  const namesOn = (side: "local" | "incoming"): [string, string][] =>
    [...entries].flatMap((entry) => entry[side].map((name): [string, string] => [name, entry.project.name]));
  return {
    projects: byName(entries),
    moved: new Map(namesOn("local").filter(([before, after]) => before !== after)),
    localNames: new Map(namesOn("incoming")),
  };
}

/** Another store's checkout of a repository with no remote. Clones of one template have the history alone in common. */
function sameHistory(entries: Set<Entry>, { name, aliases, uids }: Project): Project | undefined {
  const namesake = [...entries].find(
    ({ project, incoming }) => project.name === name && incoming.length === 0,
  )?.project;
  return namesake && uids.length > 0 && hasSameHistory(namesake, { aliases }) ? namesake : undefined;
}

function join(entries: Set<Entry>, matches: readonly Entry[], incoming: Project, trusted: boolean): void {
  for (const match of matches) entries.delete(match);
  for (const entry of entries) {
    if (!trusted || entry.project.named_at >= incoming.named_at) continue;
    // The folder was linked to the incoming project since.
    const aliases = entry.project.aliases.filter((alias) => !incoming.aliases.includes(alias) || isShared(alias));
    entry.project = { ...entry.project, aliases };
  }
  const others = [...entries].map(({ project }) => project);
  const ours = matches.map(({ project }) => project);
  const named = [...ours, ...(trusted || ours.length === 0 ? [incoming] : [])].reduce((best, project) =>
    wasNamedLater(project, best) ? project : best,
  );
  // An alias or a uid belongs to one project.
  const free = (list: "aliases" | "uids"): string[] =>
    union(
      ...ours.map((project) => project[list]),
      incoming[list].filter((each) => isShared(each) || !others.some((other) => other[list].includes(each))),
    );
  const joined: Entry = {
    project: { name: named.name, aliases: free("aliases"), uids: free("uids"), named_at: named.named_at },
    local: matches.flatMap((match) => match.local),
    incoming: [...matches.flatMap((match) => match.incoming), incoming.name],
  };
  const namesake = [...entries].find(({ project }) => project.name === named.name);
  entries.add(joined);
  if (!namesake) return;
  const loser = trusted && wasNamedLater(joined.project, namesake.project) ? namesake : joined;
  const { name, named_at } = loser.project;
  const stamp = named_at === 0 ? 0 : named_at + 1;
  loser.project = { ...loser.project, name: freeName({ projects: byName(entries) }, name), named_at: stamp };
}

/** A name that nobody chose has no stamp, and stays as each machine found it. */
function wasNamedLater(one: Project, other: Project): boolean {
  if (one.named_at !== other.named_at) return one.named_at > other.named_at;
  return one.named_at > 0 && `${one.name} ${one.uids[0]}` > `${other.name} ${other.uids[0]}`;
}

function byName(entries: Iterable<Entry>): Map<string, Project> {
  return new Map([...entries].map(({ project }) => [project.name, project]));
}
