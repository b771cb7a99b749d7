/** What a session starts with: rules, what is pinned or important, lessons, and where its branch was left. Newest is no reason. */
import { isDigest, isStatement, type Memory } from "../model/memory.ts";
import type { Context } from "../operation.ts";
import { scopeHere } from "../projects/scope.ts";
import { handoffOf } from "./digests.ts";
import { standingLessons, withoutDismissed } from "./lessons.ts";
import { fitting, type Piece, preview, type Reason, tellable } from "./pieces.ts";

/** In tokens. */
const BUDGET = { whole: 2000, rules: 1500 };
/** More approved rules than this cannot fit, however short they are. */
const MOST_RULES = 200;
const IMPORTANT = 0.8;
/** How many of each sort, and to how many characters each is cut. */
const ROOM = {
  rule: { count: 5, length: 400 },
  pinned: { count: 8, length: 600 },
  important: { count: 5, length: 400 },
};

export interface Starting {
  readonly client?: string;
  readonly branch: string | null;
  readonly scripted: boolean;
  /** A script's run is then handed over too, if no person has worked on the branch. */
  readonly mayBeScripted?: boolean;
  /** Its client tells us of the files that are opened, so a rule for some files can wait for one of them. */
  readonly hasFileHooks: boolean;
  /** A subagent gets rules and lessons alone. */
  readonly isSubagent: boolean;
  readonly teamRules: readonly Memory[];
  isKnown(memory: Memory): boolean;
}

export interface Start {
  readonly pieces: Piece[];
  /** Approved rules that there was no room for. */
  readonly rulesLeftOut: number;
}

function byWeight(a: Memory, b: Memory): number {
  return (
    Number(b.pinned) - Number(a.pinned) ||
    b.importance - a.importance ||
    b.recall_count - a.recall_count ||
    b.updated_at - a.updated_at
  );
}

export function isForStart(rule: Memory, hasFileHooks: boolean): boolean {
  return rule.pinned || !hasFileHooks || rule.context_paths.length === 0;
}

export async function startOf({ actor, caller, space, now }: Context, starting: Starting): Promise<Start> {
  const { index, catalog } = await space.read();
  const { isKnown } = starting;
  const isTellable = tellable(actor, scopeHere(catalog, caller));
  const isForPerson = (memory: Memory): boolean => starting.scripted || !memory.scripted;
  const all = [...index.all()].filter((memory) => memory.kind !== "episode" || memory.pinned);
  const held = [...all.filter(isTellable), ...starting.teamRules];
  const active = held.filter(({ state }) => state === "active").sort(byWeight);
  const rules = active
    .filter((memory) => (memory.approved || memory.kind === "rule") && !isKnown(memory))
    .filter((rule) => isForStart(rule, starting.hasFileHooks));
  const standing = rules.filter(({ approved }) => approved);
  const approved = fitting(
    standing.slice(0, MOST_RULES).map((memory) => ({ memory, reason: "rule" })),
    BUDGET.rules,
  );

  // A client reads its own memory files, and the instructions that were imported from the repository.
  const isNews = (memory: Memory): boolean =>
    memory.pinned || ((memory.client !== starting.client || memory.thread !== null) && memory.origin !== "imported");
  const first = (reason: keyof typeof ROOM & Reason, memories: readonly Memory[]): Piece[] =>
    memories
      .filter(({ approved }) => !approved)
      .slice(0, ROOM[reason].count)
      .map((memory) => preview(memory, reason, ROOM[reason].length));
  const waiting = first("rule", rules.filter(isNews));
  const pinned = first(
    "pinned",
    active.filter((memory) => memory.pinned),
  );
  const important = first(
    "important",
    active.filter((memory) => isStatement(memory) && !memory.pinned && memory.importance >= IMPORTANT),
  );
  const lessons = standingLessons(
    withoutDismissed(
      all.filter(({ kind }) => kind === "lesson"),
      isTellable,
    ),
    now,
  );
  const recaps = held.filter((memory) => memory.kind === "recap" && (isDigest(memory) || memory.origin !== "captured"));
  const isThisProjects = (memory: Memory): boolean => (memory.project === null) === (caller.project === undefined);
  const handoff =
    handoffOf(
      recaps.filter((recap) => isForPerson(recap) && isThisProjects(recap)),
      starting.branch,
    ) ??
    handoffOf(starting.mayBeScripted ? recaps.filter(isThisProjects) : [], starting.branch) ??
    [];

  const wanted = (starting.isSubagent ? [waiting, lessons] : [waiting, pinned, important, lessons, handoff])
    .flat()
    .filter(({ memory }) => !isKnown(memory));
  // What is told last must not be what is crowded out.
  const priority: Reason[] = ["pinned", "handoff", "lesson", "important", "rule"];
  const kept = fitting(
    wanted.toSorted((a, b) => priority.indexOf(a.reason) - priority.indexOf(b.reason)),
    BUDGET.whole,
    approved,
  );
  return {
    pieces: [...approved, ...wanted.filter((piece) => kept.includes(piece))],
    rulesLeftOut: standing.length - approved.length,
  };
}
