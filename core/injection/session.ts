import type { Memory } from "../model/memory.ts";
import type { Context } from "../operation.ts";

export const SESSION_BOOKMARK = "session:";

/** Rules that were put to the person. Digests only: the store holds neither the code nor a second copy of the text. */
export interface Offer {
  readonly code: string;
  readonly rules: readonly { id: number; text: string }[];
  readonly at: number;
}

/** What is remembered of one client session between its hooks. */
export interface Session {
  /** The `updated_at` of each memory that its model has been given, by id. */
  readonly shown: Readonly<Record<number, number>>;
  /** Its start was answered too late, so its next prompt gets what it should have started with. */
  readonly unopened: boolean;
  /** Its model no longer has what was said before this time. */
  readonly compacted_at: number;
  /** Rules that changed before this time are not offered again. */
  readonly offered_at: number;
  readonly offer: Offer | null;
  readonly seen_at: number;
}

const NEW_SESSION: Session = { shown: {}, unopened: false, compacted_at: 0, offered_at: 0, offer: null, seen_at: 0 };

export async function readSession({ ports, space }: Context, id: string): Promise<Session> {
  return {
    ...NEW_SESSION,
    ...((await ports.store.bookmark(space.name, SESSION_BOOKMARK + id)) as Session | undefined),
  };
}

/** Changes a session, and sets any other marks in the same commit. */
export function changeSession(
  context: Context,
  id: string,
  change: (session: Session) => Partial<Session>,
  marks: Record<string, unknown> = {},
): Promise<void> {
  return context.space.writeAfterReply(async (draft) => {
    const session = await readSession(context, id);
    draft.setBookmark(SESSION_BOOKMARK + id, { ...session, ...change(session), seen_at: context.now });
    for (const [key, value] of Object.entries(marks)) draft.setBookmark(key, value);
  });
}

/** A memory that changed since, or was approved, counts as not shown. */
export function wasShown({ shown }: Session, memory: Memory): boolean {
  return shown[memory.id] === memory.updated_at;
}

/** Whether a memory is part of the conversation that the session's model still has before it. */
export function isOwnTalk(id: string, { compacted_at }: Session, memory: Memory): boolean {
  return memory.thread === id && (memory.kind === "recap" || memory.created_at >= compacted_at);
}
