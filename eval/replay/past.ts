/** A project's past sessions, read from the clients' histories and cut down to what capture may keep. */
import { existsSync } from "node:fs";
import type { Adapter, RecordedSession } from "../../clients/adapter.ts";
import { outermost, Projects } from "../../clients/history/history-records.ts";
import { distil } from "../../core/capture/distil.ts";
import type { KeptEvent, SessionInfo } from "../../core/capture/events.ts";
import { messageOf } from "../../core/errors.ts";
import type { ProjectRef } from "../../core/model/caller.ts";
import { pathWithin } from "../../core/write/paths.ts";
import { rootAsWritten } from "../../home/project.ts";

export interface PastSession extends SessionInfo {
  /** In order, and never empty. The files that were read are among them. */
  readonly events: readonly KeptEvent[];
}

export interface Sought {
  /** Each history, with the file or folder to read if it is not the client's own. All of such a one is taken. */
  readonly sources: readonly { adapter: Adapter; path?: string }[];
  readonly project: ProjectRef | undefined;
  /** Sessions that began earlier are left out. */
  readonly since: number;
  onNotice(notice: string): void;
}

/** Oldest first. */
export async function readPast({ sources, project, since, onNotice }: Sought): Promise<PastSession[]> {
  const projects = new Projects(() => {});
  const sessions = new Map<string, PastSession>();
  for (const { adapter, path } of sources) {
    const history = await adapter.history?.();
    if (!history) continue;
    for (const place of path ? [path] : outermost(history.folders()).filter((folder) => existsSync(folder))) {
      for await (const found of history.read(place, (what, where) => onNotice(`Left out ${what} ${where}.`))) {
        if ("record" in found || sessions.has(found.id)) continue;
        const its = projects.of(found.folder, found.branch);
        if (!path && !its?.aliases.some((alias) => project?.aliases.includes(alias))) continue;
        const events = await eventsOf(found, rootAsWritten(found.folder, its), onNotice);
        const isWanted = events.some(({ type }) => type === "prompt" || type === "plan") && events[0].at >= since;
        if (isWanted) sessions.set(found.id, { id: found.id, client: adapter.id, scripted: found.scripted, events });
      }
    }
  }
  return [...sessions.values()].sort((a, b) => a.events[0].at - b.events[0].at);
}

async function eventsOf(
  session: RecordedSession,
  root: string | undefined,
  onNotice: Sought["onNotice"],
): Promise<KeptEvent[]> {
  const events: KeptEvent[] = [];
  try {
    for await (const each of session.events()) {
      const event = { ...each, branch: each.branch ?? session.branch };
      const path = event.type === "read" && pathWithin(root, event.path);
      events.push(...(path ? [{ ...event, path }] : distil(event, { root, commands: true })));
    }
  } catch (error) {
    onNotice(`Left out the rest of ${session.file}: ${messageOf(error)}`);
  }
  return events;
}
