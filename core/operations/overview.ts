import { listConflicts } from "../changes/conflicts.ts";
import { filter, passing } from "../filter.ts";
import { STATES, type State } from "../model/memory.ts";
import { operation } from "../operation.ts";
import { listSessions } from "../sessions/list-sessions.ts";
import { listLessons } from "./lessons.ts";
import { zeroes } from "./list.ts";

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
    const { actor, space } = context;
    const { index, catalog } = await space.read();
    const passes = passing(context, catalog, asked);
    const memories = zeroes([...STATES, "pinned", "muted"]);
    let rules_to_review = 0;
    for (const memory of index.where(actor.sees)) {
      if (memory.kind === "rule" && memory.state === "active" && !memory.approved) rules_to_review++;
      if (!passes(memory)) continue;
      memories[memory.state]++;
      if (memory.pinned) memories.pinned++;
      if (memory.muted) memories.muted++;
    }
    const totalOnly = { project: asked.project, all_projects: true, offset: 0, limit: 0 };
    const sessions = await listSessions.run(context, totalOnly);
    const lessons = await listLessons.run(context, { ...totalOnly, retired: false });
    const conflicts = await listConflicts.run(context, totalOnly);
    return { memories, sessions: sessions.total, lessons: lessons.total, conflicts: conflicts.total, rules_to_review };
  },
});
