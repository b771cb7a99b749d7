import type { Outcome } from "../capture/events.ts";
import { failureKeysOf, keysOf } from "../capture/lessons/lesson-keys.ts";
import { DAY } from "../forgetting/strength.ts";
import type { Memory } from "../model/memory.ts";
import { type Piece, preview } from "./pieces.ts";

const LESSON_LENGTH = 450;
/** A session starts with at most this many, and with none that has not come up for this long. */
const STANDING = { count: 4, age: 90 * DAY };

/** Each session keeps a lesson of its own. These are the lessons of one failure, the one to tell first. */
export function byFailure(lessons: readonly Memory[]): Memory[][] {
  const hasFix = ({ content }: Memory): number => Number(!content.endsWith("is not on the path here."));
  const groups = Map.groupBy(lessons, (lesson) => keysOf(lesson).failure ?? lesson.uid).values();
  return [...groups].map((group) => group.sort((a, b) => hasFix(b) - hasFix(a) || b.created_at - a.created_at));
}

/** One that a person has muted or forgotten silences its twins from earlier sessions too. */
export function withoutDismissed(all: readonly Memory[], isTellable: (memory: Memory) => boolean): Memory[] {
  const dismissed = all.filter(({ muted, state }) => muted || state === "forgotten");
  const isDismissed = (lesson: Memory): boolean =>
    dismissed.some(
      (other) =>
        other.project === lesson.project &&
        keysOf(other).failure === (keysOf(lesson).failure ?? "") &&
        (other.muted || other.created_at >= lesson.created_at),
    );
  return all.filter((lesson) => isTellable(lesson) && !isDismissed(lesson));
}

/** What failed in two sessions or more, or somebody stored as a lesson. */
export function standingLessons(lessons: readonly Memory[], now: number): Piece[] {
  const latest = (group: Memory[]): number => Math.max(...group.map(({ created_at }) => created_at));
  return byFailure(lessons)
    .filter((group) =>
      group[0].origin === "captured"
        ? group.length > 1 && now - latest(group) < STANDING.age
        : group[0].state === "active",
    )
    .sort((a, b) => b.length - a.length || latest(b) - latest(a))
    .slice(0, STANDING.count)
    .map((group) => ({
      ...preview(group[0], "lesson", LESSON_LENGTH),
      remark: group.length > 1 ? `seen in ${group.length} sessions` : undefined,
    }));
}

/** The earlier fix for a command that has just failed. */
export function lessonFor(lessons: readonly Memory[], failure: Pick<Outcome, "command" | "error">): Piece[] {
  const keys = failureKeysOf(failure);
  const [group] = byFailure(lessons.filter((lesson) => keys.includes(keysOf(lesson).failure ?? "")));
  return group ? [{ ...preview(group[0], "error", LESSON_LENGTH), remark: "this error came before" }] : [];
}
