import { sha256 } from "../hashes.ts";
import { codeIn } from "../injection/approval-reply.ts";
import type { MemoryRecord } from "../model/records.ts";

export const ROLES = ["user", "assistant", "summary"] as const;
export type Role = (typeof ROLES)[number];

/** One thing said in a session. */
export interface Message {
  readonly role: Role;
  /** As `spokenText` or `summaryText` gave it. */
  readonly text: string;
  /** ISO 8601. */
  readonly at: string;
}

/**
 * Names a message by its words, since hooks are handed text without the transcript's id for it. So a message is
 * stored once in its thread, whether a hook, a transcript or an import of history brings it first.
 */
export function refOf({ role, text }: Pick<Message, "role" | "text">): string {
  return `${role}:${sha256(text.replace(/\s+/g, "")).slice(0, 20)}`;
}

export function isWorthKeeping({ text }: Message): boolean {
  return text !== "" && codeIn(text) === undefined;
}

export function recordOf(message: Message, thread: string, project: string | null): MemoryRecord {
  const { role, text, at } = message;
  return {
    content: text,
    kind: role === "summary" ? "recap" : "episode",
    speaker: role === "summary" ? null : role,
    origin: "captured",
    ref: refOf(message),
    created_at: at,
    thread,
    project,
  };
}
