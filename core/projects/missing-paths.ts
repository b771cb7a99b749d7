/**
 * Whether the files that a memory names are still there. It is looked up at each reading and never stored, since the
 * answer differs between branches and machines.
 */
import type { Memory } from "../model/memory.ts";
import type { Context } from "../operation.ts";
import type { Catalog } from "../ports/store.ts";
import { pathWithin } from "../write/paths.ts";
import { isGlob } from "./path-match.ts";
import { scopeHere } from "./scope.ts";

export interface MissingPaths {
  /** Those of its `context_paths` that are gone. */
  missing_paths: string[];
  /** The new place of each that git saw moved. */
  moved_paths?: Record<string, string>;
}

/** By id, for those of the memories that belong to the caller's folder. A server's caller has no folder on its disk. */
export async function missingPathsOf(
  { caller, ports: { folders } }: Pick<Context, "caller" | "ports">,
  catalog: Catalog,
  memories: readonly Memory[],
): Promise<Map<number, MissingPaths>> {
  const found = new Map<number, MissingPaths>();
  const root = caller.channel === "http" ? undefined : caller.project?.root;
  const { project } = scopeHere(catalog, caller);
  if (root === undefined || project === null) return found;
  const exists = (path: string): boolean => folders.exists(`${root}/${path}`);
  // "src/auth.ts:42" and "src/auth.ts#L42" name a place in a file.
  const isGone = (path: string): boolean =>
    !isGlob(path) && pathWithin(root, path) !== undefined && !exists(path) && !exists(path.replace(/[:#][^/]*$/, ""));
  for (const { id, context_paths } of memories.filter((memory) => memory.project === project)) {
    const missing_paths = context_paths.filter(isGone);
    const moves = missing_paths.length > 0 ? await folders.moves(root) : undefined;
    const moved = missing_paths.flatMap((path) => {
      const now = moves?.get(path);
      return now !== undefined && exists(now) ? [[path, now]] : [];
    });
    found.set(id, { missing_paths, ...(moved.length > 0 && { moved_paths: Object.fromEntries(moved) }) });
  }
  return found;
}

/** The memories, where a note or a rule whose file has moved names its new path too. */
export async function withMovesFollowed(
  context: Pick<Context, "caller" | "ports">,
  catalog: Catalog,
  memories: readonly Memory[],
): Promise<Memory[]> {
  const notes = memories.filter(({ kind }) => kind === "note" || kind === "rule");
  const missing = await missingPathsOf(context, catalog, notes);
  return memories.map((memory) => {
    const moved = missing.get(memory.id)?.moved_paths;
    return moved ? { ...memory, context_paths: [...memory.context_paths, ...Object.values(moved)] } : memory;
  });
}
