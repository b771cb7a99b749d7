import { lastActive } from "../capture/digest/refresh.ts";
import { isoTime } from "../dates.ts";
import { MemoryError } from "../errors.ts";
import { isCurrent, isDigest, type Memory, type State } from "../model/memory.ts";
import type { Context } from "../operation.ts";
import type { LoadedSpace } from "../space/loaded-space.ts";

/** The shortest start of a session's id that stands for it. */
const LEAST_PREFIX = 6;

export interface SessionView {
  /** The client's id for the session, which is the `thread` of its memories. */
  id: string;
  /** Null for a conversation that was imported as plain messages. */
  digest: string | null;
  digest_id: number | null;
  project: string | null;
  branch: string | null;
  client: string | null;
  scripted: boolean;
  /** Those that it edited. */
  files: readonly string[];
  started_at: string;
  last_active_at: string;
  state: State;
}

/** `head` is the session's digest, or else its first message. */
export function viewOfSession(head: Memory, last: Memory = head): SessionView {
  const { thread, project, branch, client, scripted, state } = head;
  const hasDigest = isDigest(head);
  return {
    id: thread ?? "",
    digest: hasDigest ? head.content : null,
    digest_id: hasDigest ? head.id : null,
    ...{ project, branch, client, scripted },
    files: hasDigest ? head.context_paths : [],
    started_at: isoTime(head.created_at),
    last_active_at: isoTime(hasDigest ? lastActive(head) : last.created_at),
    state: isCurrent(head) ? "active" : state,
  };
}

/** All that came from a session, in order. It is named by its id, the start of that, or the id of one of its memories. */
export function membersOf({ actor }: Context, { index, lookup, catalog }: LoadedSpace, id: string): Memory[] {
  const projects = [null, ...catalog.projects.keys()];
  const of = (thread: string | null | undefined): Memory[] =>
    thread
      ? projects
          .flatMap((project) => index.threads.membersOf({ project, thread }))
          .filter((memory) => actor.sees(memory))
      : [];
  const numbered = /^#?\d+$/.test(id) ? index.get(Number(id.replace("#", ""))) : undefined;
  const begun =
    id.length < LEAST_PREFIX
      ? []
      : lookup.all("digests").filter((digest) => digest.thread?.startsWith(id) && actor.sees(digest));
  const threads = [
    id,
    numbered && actor.sees(numbered) ? numbered.thread : null,
    begun.length === 1 ? begun[0].thread : null,
  ];
  const members = threads.map(of).find((found) => found.length > 0);
  if (members) return members;
  if (begun.length > 1)
    throw new MemoryError("conflict", `${begun.length} sessions begin with "${id}". Give more of the id.`);
  throw new MemoryError("not_found", `There is no session "${id}". \`memory session list\` shows the ids.`);
}
