import * as z from "zod";
import { MemoryError } from "../core/errors.ts";
import { id } from "../core/model/schemas.ts";
import type { MemoryView } from "../core/model/view.ts";

/**
 * Here, a team's memory 3 is 9000000003. No local id can be so large, as the store keeps them in 32 bits, so nobody
 * changes their own memory 3 by mistake, and every command and tool takes both sorts.
 */
const TEAM_IDS = 9_000_000_000;

/** The fields of a server's memory that this machine computes with. */
const received = z.object({
  id,
  superseded_by: id.nullable(),
  outdated_by: id.nullish(),
  content: z.string(),
  space: z.string().startsWith("team:"),
  user_id: z.string(),
  context_paths: z.array(z.string()),
  created_at: z.string(),
});

export function isTeamId(given: number | undefined): given is number {
  return given !== undefined && given >= TEAM_IDS && given < TEAM_IDS + 2 ** 31;
}

export function idOnServer(given: number): number {
  return given - TEAM_IDS;
}

export function idHere(onServer: number): number {
  return onServer + TEAM_IDS;
}

/** A memory that a server sent, under the ids that it has here. */
export function adopt<View extends MemoryView>(memory: View): View {
  if (!received.safeParse(memory).success) {
    throw new MemoryError("unavailable", "The server sent something that is not a team's memory. Check its version.");
  }
  const [superseded_by, outdated_by] = [memory.superseded_by, memory.outdated_by].map((id) => (id ? idHere(id) : null));
  return { ...memory, id: idHere(memory.id), superseded_by, outdated_by };
}

/** Whether the ids are the team's. One request changes one store, so that it is done wholly or not at all. */
export function areTeamIds(ids: readonly number[]): boolean {
  const some = ids.some(isTeamId);
  if (!some || ids.every(isTeamId)) return some;
  throw new MemoryError("invalid", "Some of these ids are the team's and some are yours. Give each sort on its own.");
}
