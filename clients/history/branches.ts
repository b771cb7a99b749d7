/** Many clients do not record the branch. Git does: its reflog has every checkout of about the last 90 days. */
import type { SessionEvent } from "../../core/capture/events.ts";
import { LIMITS } from "../../core/model/limits.ts";
import { branchIn, reflogOf } from "../../home/project.ts";

const ENTRY = /> (\d+) [+-]\d+(?:\tcheckout: moving from (\S+) to (\S+))?/g;
const COMMIT = /^[0-9a-f]{7,64}$|^HEAD\b/;

/** Gives each of a session's events its branch, if it has none. `first` is the one that the session says it began on. */
export function branchesOf(root: string | undefined, first?: string | null): (event: SessionEvent) => SessionEvent {
  let entries: { at: number; from?: string; to?: string }[] | undefined;
  let checkouts: NonNullable<typeof entries> = [];
  let [started, current]: [number | undefined, string | null] = [undefined, null];
  return (event) => {
    started ??= event.at;
    if (event.branch) return event;
    if (!entries) {
      entries = [...reflogOf(root).matchAll(ENTRY)].map(([, seconds, from, to]) => ({
        at: Number(seconds) * 1000,
        from,
        to,
      }));
      [checkouts, current] = [entries.filter(({ to }) => to), branchIn(root)];
    }
    const next = checkouts.findIndex(({ at }) => at > event.at);
    const hasMoved = checkouts.some(({ at }) => at > (started ?? 0) && at <= event.at);
    const isLogged = entries.length > 0 && entries[0].at <= event.at;
    const logged = isLogged ? (next < 0 ? current : checkouts[next].from) : undefined;
    const branch = first && !hasMoved ? first : logged;
    return { ...event, branch: branch && !COMMIT.test(branch) ? branch.slice(0, LIMITS.nameLength) : undefined };
  };
}
