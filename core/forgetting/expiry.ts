import { readDate } from "../dates.ts";
import { MemoryError } from "../errors.ts";
import { hasExpired, type Memory } from "../model/memory.ts";
import type { Context } from "../operation.ts";
import type { LoadedSpace } from "../space/loaded-space.ts";

/** A bare date holds to the end of its day. */
export function readExpiry(text: string, saidAt: number, timeZone: string): number {
  const expiry = readDate(text, timeZone, "end");
  if (expiry > saidAt) return expiry;
  throw new MemoryError(
    "invalid",
    `Cannot remember: it would expire on ${text}, before it is said. Give a later date.`,
  );
}

/**
 * The space, with what has expired faded, pinned or not. Readers do this themselves, since the sweep runs only once a
 * day and may be turned off.
 */
export async function readUnexpired({ space, now }: Pick<Context, "space" | "now">): Promise<LoadedSpace> {
  const dueIn = ({ expiring, index }: LoadedSpace): Memory[] =>
    [...expiring].flatMap((id) => index.get(id) ?? []).filter((memory) => hasExpired(memory, now));
  const loaded = await space.read();
  if (dueIn(loaded).length === 0) return loaded;
  return space.write((draft) => {
    for (const memory of dueIn(draft.loaded)) draft.put({ ...memory, state: "faded" });
    return draft.loaded;
  });
}
