import type { Kind, Memory } from "../model/memory.ts";
import type { Context } from "../operation.ts";
import { findProject } from "../projects/identity.ts";
import type { LoadedSpace } from "../space/loaded-space.ts";
import { fitting, type Piece } from "./pieces.ts";

/** In tokens. */
const BUDGET = { whole: 2000, rules: 1500 };
/** More approved rules than this cannot fit, however short they are. */
const MOST_RULES = 200;

/** How many of each sort a session starts with, and to how many characters each is cut. */
const RECENT = {
  pinned: { count: 8, length: 600 },
  notes: { count: 5, length: 400 },
  recaps: { count: 1, length: 1200 },
  messages: { count: 6, length: 400 },
};

export interface Opening {
  readonly pieces: Piece[];
  /** Approved rules that there was no room for. */
  readonly rulesLeftOut: number;
}

function newest(memories: Memory[], { count, length }: { count: number; length: number }): Piece[] {
  const timeOf = (memory: Memory): number => (memory.kind === "note" ? memory.updated_at : memory.created_at);
  return memories
    .sort((a, b) => timeOf(b) - timeOf(a) || b.id - a.id)
    .slice(0, count)
    .map((memory) =>
      memory.content.length > length
        ? { memory, excerpt: `${memory.content.slice(0, length).toWellFormed()}…`, isPreview: true }
        : { memory },
    );
}

/** What a session starts with: approved rules, pinned memories, and what is recent in its project. */
export function openingOf(
  { actor, caller }: Context,
  { index, catalog }: LoadedSpace,
  isKnown: (memory: Memory) => boolean,
): Opening {
  const project = caller.project ? findProject(catalog, caller.project)?.name : null;
  const held = [...index.all()].filter(
    (memory) =>
      memory.state === "active" && (memory.project === project || memory.project === null) && actor.sees(memory),
  );
  const rules = held
    .filter((memory) => memory.approved && !isKnown(memory))
    .sort((a, b) => Number(b.pinned) - Number(a.pinned) || b.importance - a.importance || b.updated_at - a.updated_at);
  const approved = fitting(
    rules.slice(0, MOST_RULES).map((memory) => ({ memory })),
    BUDGET.rules,
  );

  const local = held.filter((memory) => memory.project === project && !memory.approved && !memory.pinned);
  const ofKind = (...kinds: Kind[]): Memory[] => local.filter((memory) => kinds.includes(memory.kind));
  const recent = [
    ...newest(
      held.filter((memory) => memory.pinned && !memory.approved),
      RECENT.pinned,
    ),
    ...newest(ofKind("note", "rule"), RECENT.notes),
    ...newest(ofKind("recap"), RECENT.recaps),
    ...newest(ofKind("episode"), RECENT.messages).reverse(),
  ].filter(({ memory }) => !isKnown(memory));
  return { pieces: fitting(recent, BUDGET.whole, approved), rulesLeftOut: rules.length - approved.length };
}
