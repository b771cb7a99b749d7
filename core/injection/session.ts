import type { Memory } from "../model/memory.ts";
import type { Context } from "../operation.ts";
import type { HookEvent } from "./hook-events.ts";
import type { Reason } from "./pieces.ts";

export const SESSION_BOOKMARK = "session:";

/** Rules that were put to the person. Hashes only: the store holds neither the code nor a second copy of the text. */
export interface ApprovalRequest {
  readonly code: string;
  readonly rules: readonly { id: number; text: string }[];
  readonly at: number;
}

/** One memory that a hook told a session. */
export interface Told {
  readonly id: number;
  readonly at: number;
  readonly event: HookEvent;
  readonly reason: Reason;
}

/** What is remembered of one client session between its hooks. It holds no text. */
export interface Session {
  /** The `updated_at` of each memory that its model has been given, by id. */
  readonly shown: Readonly<Record<number, number>>;
  /** All that it was told, also before a compaction. */
  readonly told: readonly Told[];
  /** Its start was answered too late, so its next prompt gets what it should have started with. */
  readonly unopened: boolean;
  /** It has had a prompt that said what it is about. */
  readonly has_subject: boolean;
  /** How many it has been answered, for the clients that need it counted. */
  readonly prompts: number;
  /** Its model no longer has what was said before this time. */
  readonly compacted_at: number;
  /** Rules that changed before this time are no news to it. */
  readonly requested_at: number;
  readonly request: ApprovalRequest | null;
  readonly seen_at: number;
}

const NEW_SESSION: Session = {
  shown: {},
  told: [],
  unopened: false,
  has_subject: false,
  prompts: 0,
  compacted_at: 0,
  requested_at: 0,
  request: null,
  seen_at: 0,
};

export async function readSession({ ports, space }: Context, id: string): Promise<Session> {
  return {
    ...NEW_SESSION,
    ...((await ports.store.bookmark(space.name, SESSION_BOOKMARK + id)) as Session | undefined),
  };
}

/** Reading the space first waits for the write that recorded the last injection. */
export async function currentSession(context: Context, id: string): Promise<Session> {
  await context.space.read();
  return readSession(context, id);
}

/** Changes a session, and sets any other bookmarks in the same commit. */
export function changeSession(
  context: Context,
  id: string,
  change: (session: Session) => Partial<Session>,
  bookmarks: Record<string, unknown> = {},
): Promise<void> {
  return context.space.writeAfterReply(async (draft) => {
    const session = await readSession(context, id);
    draft.setBookmark(SESSION_BOOKMARK + id, { ...session, ...change(session), seen_at: context.now });
    for (const [key, value] of Object.entries(bookmarks)) draft.setBookmark(key, value);
  });
}

/** A memory that changed since, or was approved, counts as not shown. Another window's digest changes at every turn, and does not. */
export function wasShown({ shown }: Session, memory: Memory): boolean {
  return memory.thread !== null && memory.kind !== "rule" ? memory.id in shown : shown[memory.id] === memory.updated_at;
}

/** Whether a memory is part of the conversation that the session's model still has before it. */
export function isOwnTalk(id: string, { compacted_at }: Session, memory: Memory): boolean {
  return memory.thread === id && (memory.kind === "recap" || memory.created_at >= compacted_at);
}
