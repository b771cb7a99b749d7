import { listConflicts } from "../changes/conflicts.ts";
import { filter, tallied } from "../filter.ts";
import { STATES, type State } from "../model/memory.ts";
import { operation } from "../operation.ts";
import { listSessions } from "../sessions/list-sessions.ts";
import { listLessons } from "./lessons.ts";
import { count, zeroes } from "./list.ts";

export interface Overview {
  /** Of the memories that pass the filter. */
  memories: Record<State | "pinned" | "muted", number>;
  /** These follow only the filter's project. */
  sessions: number;
  lessons: number;
  conflicts: number;
  /** In every project, as none should wait unseen. */
  rules_to_review: number;
}

/** How much each of the dashboard's places would list. */
export const overview = operation({
  action: "count",
  input: filter.omit({ state: true }),
  async run(context, asked): Promise<Overview> {
    const { rules_to_review } = await count.run(context, {});
    const memories = zeroes([...STATES, "pinned", "muted"]);
    for (const alike of tallied(context, await context.space.read(), asked)) {
      const { state, pinned, muted } = alike.sample;
      memories[state] += alike.count;
      if (pinned) memories.pinned += alike.count;
      if (muted) memories.muted += alike.count;
    }
    const totalOnly = { project: asked.project, all_projects: true, offset: 0, limit: 0 };
    const sessions = await listSessions.run(context, totalOnly);
    const lessons = await listLessons.run(context, { ...totalOnly, retired: false });
    const conflicts = await listConflicts.run(context, totalOnly);
    return { memories, sessions: sessions.total, lessons: lessons.total, conflicts: conflicts.total, rules_to_review };
  },
});
