import * as z from "zod";
import { digestEarlierSessions } from "../capture/store-sessions.ts";
import { Updates } from "../changes/updates.ts";
import { MemoryError } from "../errors.ts";
import { isStoredNarration } from "../injection/turns.ts";
import { isCurrent, isDigest, type Memory } from "../model/memory.ts";
import { id, label, paging } from "../model/schemas.ts";
import { type MemoryView, viewOf } from "../model/view.ts";
import { operation } from "../operation.ts";
import { estimateTokens } from "../recall/pack.ts";
import { membersOf, type SessionView, viewOfSession } from "./session-view.ts";
import { type ToldView, toldTo } from "./told.ts";

/** What a message costs beside its text, and the least of its text that is worth giving, in tokens. */
const OVERHEAD = 15;
const LEAST = 40;

export type MessageView = MemoryView & { clipped?: true };

export interface Turn {
  /** The person's message. Null where a session begins with a plan or a summary. */
  request: MessageView | null;
  replies: MessageView[];
}

export interface ShownSession extends SessionView {
  turns: Turn[];
  /** How many messages it has, and how many of them come before these turns. */
  messages: number;
  offset: number;
  /** How many messages from its middle did not fit the budget. */
  omitted: number;
  lessons: MemoryView[];
  /** What the hooks told it, in order. This is kept for 30 days, and on this machine alone. */
  told: ToldView[];
}

export const showSession = operation({
  action: "show the session",
  input: z.object({
    id: label,
    budget: z.int("must be a whole number of tokens").min(1).optional(),
    /** In messages. */
    ...paging,
    /** In place of an offset: the page of `limit` messages that holds this memory. */
    around: id.optional(),
  }),
  async run(context, { id, budget, limit, around, ...asked }): Promise<ShownSession> {
    const { actor, space, now } = context;
    await digestEarlierSessions(context);
    const loaded = await space.read();
    const all = membersOf(context, loaded, id);
    // A person may read a forgotten session, to decide on restoring it. An agent may not.
    const members = all.some(isCurrent) || actor.isAgent ? all.filter(isCurrent) : all;
    if (members.length === 0) throw new MemoryError("not_found", `The session "${id}" was forgotten.`);
    const head = members.find(isDigest) ?? members[0];
    const said = members.filter(
      (memory) => (memory.kind === "episode" || memory.kind === "recap") && !isDigest(memory),
    );
    const spoken = budget === undefined ? said : said.filter((memory) => !isStoredNarration(loaded.index, memory));
    const room = budget === undefined ? Infinity : budget - (isDigest(head) ? estimateTokens(head.content) : 0);
    const updates = new Updates(context, loaded.index);
    const place = spoken.findIndex((memory) => memory.id === around);
    const offset = place >= 0 && limit ? place - (place % limit) : asked.offset;
    const page = spoken.slice(offset, offset + (limit ?? Infinity));
    const messages = within(page, room).map(
      ({ memory, content }): MessageView => ({
        ...updates.view(memory),
        ...(content !== memory.content && { content, clipped: true }),
      }),
    );
    return {
      ...viewOfSession(head, members[members.length - 1]),
      turns: turnsOf(messages),
      messages: spoken.length,
      offset,
      omitted: page.length - messages.length,
      lessons: members.filter(({ kind }) => kind === "lesson").map((lesson) => viewOf(lesson, now)),
      told: actor.isAgent ? [] : await toldTo(context, head.thread ?? id, said),
    };
  },
});

/** The first message and the last ones, with the longest clipped until all fit. */
function within(said: readonly Memory[], tokens: number): { memory: Memory; content: string }[] {
  const cost = (some: readonly Memory[], most: number): number =>
    some.reduce((sum, { content }) => sum + OVERHEAD + Math.min(most, estimateTokens(content)), 0);
  if (cost(said, Infinity) <= tokens) return said.map((memory) => ({ memory, content: memory.content }));
  const kept = said.slice(0, 1);
  let left = tokens - cost(kept, LEAST);
  if (left < 0) return [];
  for (const memory of said.slice(1).reverse()) {
    left -= cost([memory], LEAST);
    if (left >= 0) kept.splice(1, 0, memory);
  }
  let most = LEAST;
  while (most < tokens && cost(kept, Math.ceil(most * 1.2)) <= tokens) most = Math.ceil(most * 1.2);
  return kept.map((memory) => {
    const { content } = memory;
    const share = most / estimateTokens(content);
    return {
      memory,
      content:
        share >= 1 ? content : `${content.slice(0, Math.floor(content.length * share)).toWellFormed()} [clipped]`,
    };
  });
}

function turnsOf(messages: readonly MessageView[]): Turn[] {
  const turns: Turn[] = [];
  for (const message of messages) {
    const isRequest = message.speaker === "user";
    if (isRequest || turns.length === 0) turns.push({ request: isRequest ? message : null, replies: [] });
    if (!isRequest) turns[turns.length - 1].replies.push(message);
  }
  return turns;
}
