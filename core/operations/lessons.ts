import * as z from "zod";
import { keysOf } from "../capture/lessons/lesson-keys.ts";
import { isoTime } from "../dates.ts";
import { byFailure, standingLessons, withoutDismissed } from "../injection/lessons.ts";
import { isCurrent, type Memory } from "../model/memory.ts";
import { paging } from "../model/schemas.ts";
import { type MemoryView, viewOf } from "../model/view.ts";
import { operation } from "../operation.ts";
import { projectChoice } from "../projects/catalog.ts";
import { inScope, scopeOf } from "../projects/scope.ts";

export interface LessonView {
  /** The one that a hook would tell. */
  lesson: MemoryView;
  /** Each session that met the failure keeps a lesson of its own. These are all of them, the newest first. */
  seen: Pick<MemoryView, "id" | "thread" | "created_at" | "muted">[];
  /** When hooks tell it: as a session starts, when its error comes again, on a prompt that it bears on, or not at all. */
  told: "start" | "error" | "prompt" | "never";
}

/** One entry for each failure in each project: those met most often first, then the newest. */
export const listLessons = operation({
  action: "list lessons",
  input: z.object({
    project: projectChoice.optional(),
    all_projects: z.boolean().default(false),
    /** Those whose failing command has worked since. */
    retired: z.boolean().default(false),
    ...paging,
  }),
  async run({ actor, caller, space, now }, asked): Promise<{ lessons: LessonView[]; total: number }> {
    const { lookup, catalog } = await space.read();
    const scope = scopeOf(catalog, asked, caller);
    const all = lookup.all("lessons").filter((lesson) => actor.sees(lesson) && inScope(scope, lesson));
    const isListed = (lesson: Memory): boolean => (asked.retired ? lesson.state === "superseded" : isCurrent(lesson));
    const byProject = Map.groupBy(all, ({ project }) => project);
    const latest = (group: Memory[]): number => Math.max(...group.map(({ created_at }) => created_at));
    const groups = [...byProject.values()]
      .flatMap((lessons) => byFailure(lessons.filter(isListed)))
      .sort((a, b) => b.length - a.length || latest(b) - latest(a));
    const page = groups.slice(asked.offset, asked.offset + (asked.limit ?? Infinity));

    const shownProjects = [...new Set(page.map(([{ project }]) => project))];
    const tellable = shownProjects.map((project) =>
      withoutDismissed(byProject.get(project) ?? [], (lesson) => isCurrent(lesson) && !lesson.muted),
    );
    const isTold = new Set(tellable.flat());
    const atStart = new Set(tellable.flatMap((lessons) => standingLessons(lessons, now)).map(({ memory }) => memory));
    function occasionOf(group: Memory[]): LessonView["told"] {
      if (group.some((lesson) => atStart.has(lesson))) return "start";
      if (!group.some((lesson) => isTold.has(lesson))) return "never";
      return keysOf(group[0]).failure ? "error" : "prompt";
    }
    const lessons = page.map(
      (group): LessonView => ({
        lesson: viewOf(group[0], now),
        seen: group
          .toSorted((a, b) => b.created_at - a.created_at)
          .map(({ id, thread, created_at, muted }) => ({ id, thread, created_at: isoTime(created_at), muted })),
        told: occasionOf(group),
      }),
    );
    return { lessons, total: groups.length };
  },
});
