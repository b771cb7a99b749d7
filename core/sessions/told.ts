import { cutTo } from "../capture/digest/quote.ts";
import { isoTime } from "../dates.ts";
import { REASONS } from "../injection/pieces.ts";
import { SESSION_BOOKMARK, type Session, type Told } from "../injection/session.ts";
import type { Memory } from "../model/memory.ts";
import { type MemoryView, viewOf } from "../model/view.ts";
import type { Context } from "../operation.ts";

const PROMPT_LENGTH = 200;
/** A hook and a transcript give one prompt slightly different times. One that is further off is another prompt. */
const PROMPT_SLACK_MS = 10_000;

export interface ToldView extends Omit<Told, "at" | "id"> {
  at: string;
  why: string;
  /** Whether it was told to one of the session's subagents. */
  subagent: boolean;
  /** The start of the person's message that it was told on, if that was stored. */
  prompt?: string;
  memory: MemoryView;
}

/** What the hooks told a session and its subagents, in order. `said` are its messages. */
export async function toldTo(
  { actor, ports, space, now }: Context,
  id: string,
  said: readonly Memory[],
): Promise<ToldView[]> {
  const { index } = await space.read();
  const key = SESSION_BOOKMARK + id;
  const sessions = [...(await ports.store.bookmarks(space.name, key))].filter(
    ([name]) => name === key || name.startsWith(`${key}/`),
  );
  const told = sessions.flatMap(([name, session]) =>
    ((session as Partial<Session>).told ?? []).map((each) => ({ ...each, subagent: name !== key })),
  );
  return told
    .sort((a, b) => a.at - b.at)
    .flatMap(({ id, at, ...rest }) => {
      const memory = index.get(id);
      if (!memory || !actor.sees(memory)) return [];
      const prompt = rest.event === "prompt" ? promptAt(said, at) : undefined;
      return { ...rest, at: isoTime(at), why: REASONS[rest.reason], prompt, memory: viewOf(memory, now) };
    });
}

function promptAt(said: readonly Memory[], at: number): string | undefined {
  const distance = ({ created_at }: Memory): number => Math.abs(created_at - at);
  const [nearest] = said
    .filter((memory) => memory.speaker === "user" && distance(memory) <= PROMPT_SLACK_MS)
    .sort((a, b) => distance(a) - distance(b));
  return nearest && cutTo(nearest.content, PROMPT_LENGTH);
}
