import { operations } from "../core/operations.ts";
import { captureOperations } from "./capture-operations.ts";
import { sweepSessions } from "./capture-upkeep.ts";
import { checkup } from "./checkup.ts";
import { ownerOperation } from "./owner-operation.ts";
import { reindex } from "./reindex.ts";
import { status } from "./status.ts";
import { teamOperations } from "./team-operations.ts";

const maintain = ownerOperation({
  ...operations.maintain,
  async run(context, asked) {
    const result = await operations.maintain.run(context, asked);
    if (asked.dry_run) return result;
    await sweepSessions(context, context.service.settings.home);
    await context.service.housekeeping.swept(context.now);
    return result;
  },
});

/** What hooks have delivered is stored first, so that it is among what is chosen. */
const forget = ownerOperation({
  ...teamOperations.forget,
  async run(context, asked) {
    if (asked.purge) await context.service.capture.finish();
    else if (asked.ids.length === 0) await context.service.capture.drain();
    return teamOperations.forget.run(context, asked);
  },
});

/** All that the socket offers: the engine's operations, and those that need this machine. */
export const ownerOperations = {
  ...operations,
  ...captureOperations,
  ...teamOperations,
  forget,
  maintain,
  status,
  checkup,
  reindex,
};

export type OwnerOperations = typeof ownerOperations;
