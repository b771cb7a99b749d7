import { stableUid } from "../core/hashes.ts";
import { type Entry, leftOut, textOf } from "./format.ts";

export interface Message {
  readonly id: unknown;
  readonly speaker: "user" | "assistant";
  readonly text: string;
  readonly at: unknown;
  /** Whether it came with a file, an image or a recording. */
  readonly hasAttachment: boolean;
}

export interface Conversation {
  readonly product: string;
  readonly id: unknown;
  readonly title: unknown;
  readonly started: unknown;
  readonly messages: readonly Message[];
}

/** A chat's messages as the episodes of one thread, in order. Only their text is kept. */
export function episodesOf({ product, id, title, started, messages }: Conversation, line: number): Entry[] {
  const key = stableUid(product, id ?? [title, started]);
  // Titles repeat, and a thread's name is all that keeps two threads apart.
  const thread = `${textOf(title)?.slice(0, 200) ?? "Untitled"} (${product} ${key.slice(0, 8)})`;
  return messages.flatMap(({ id, speaker, text, at, hasAttachment }, index): Entry[] => {
    const uid = stableUid(key, id ?? index);
    const raw = { uid, kind: "episode", content: text, thread, speaker, ref: id, created_at: at || started };
    const notices = hasAttachment ? [leftOut("the attachments of these chats", thread)] : [];
    return text.trim() ? [{ line, raw }, ...notices] : notices;
  });
}
