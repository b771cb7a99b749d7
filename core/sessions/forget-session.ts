import { nextStamp } from "../merge/stamps.ts";
import { isCurrent } from "../model/memory.ts";
import { label } from "../model/schemas.ts";
import { operation } from "../operation.ts";
import { type Forgotten, forget } from "../operations/forget.ts";
import { membersOf } from "./session-view.ts";

/** Forgets, or purges, all that came from a session. What it said and was not captured yet stays out too. */
export const forgetSession = operation({
  action: "forget the session",
  input: forget.input.pick({ purge: true, wait: true, dry_run: true }).extend({ id: label }),
  async run(context, { id, ...how }): Promise<Forgotten & { session: string }> {
    const { space, now } = context;
    const members = membersOf(context, await space.read(), id);
    const session = members[0].thread ?? id;
    const ids = members.filter((memory) => how.purge || isCurrent(memory)).map((memory) => memory.id);
    const asked = {
      ...how,
      ids: ids.length > 0 ? ids : members.map((memory) => memory.id),
      filter: {},
      all_projects: false,
    };
    const result = await forget.run(context, asked);
    if (!how.dry_run) {
      await space.write((draft) => {
        const known = draft.loaded.catalog.optOuts.get(session);
        draft.setOptOut({ session, closed: known?.closed ?? false, since: nextStamp(known?.since ?? 0, now) });
      });
    }
    return { ...result, session };
  },
});
