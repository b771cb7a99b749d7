import { MemoryError } from "../core/errors.ts";
import type { Caller } from "../core/model/caller.ts";
import { operations } from "../core/operations.ts";
import type { Erased } from "../core/ports/ports.ts";
import { VERSION } from "../platform/version.ts";
import { syncOperations } from "../sync/operations.ts";
import {
  approveWithTeam,
  forgetWithTeam,
  listConflictsWithTeam,
  listWithTeam,
  pinWithTeam,
  restoreWithTeam,
  settleConflictWithTeam,
  showWithTeam,
  updateWithTeam,
} from "../team/by-id.ts";
import { connect, disconnect, listConnections } from "../team/connect.ts";
import { recallWithTeam } from "../team/recall.ts";
import { filesHoldingPurged } from "../team/repository/follow.ts";
import { inCheckout } from "../team/repository/in-checkout.ts";
import { shareInRepository } from "../team/repository/share.ts";
import { rememberWithTeam, share } from "../team/store.ts";
import { captureOperations } from "./capture-operations.ts";
import { sweepSessions } from "./capture-upkeep.ts";
import { checkup } from "./checkup.ts";
import type { DaemonContext, DaemonOperation } from "./daemon-operation.ts";
import { daemonOperation } from "./daemon-operation.ts";
import { reindex } from "./reindex.ts";
import type { Service } from "./service.ts";
import { status } from "./status.ts";

const maintain = daemonOperation({
  ...operations.maintain,
  async run(context, asked) {
    const result = await operations.maintain.run(context, asked);
    if (asked.dry_run) return result;
    await sweepSessions(context, context.service.settings.home);
    await context.service.housekeeping.swept(context.now);
    return result;
  },
});

const IN_SYNC_FOLDER = "the sync folder until every device has synced, and the old versions that its carrier keeps";

/** Adds to what a purge could not clear. */
async function withCopiesElsewhere<Result extends Partial<Erased>>(
  context: DaemonContext,
  result: Result,
): Promise<Result> {
  if (!result.not_cleared) return result;
  const inFolder = context.service.sync.isOn(context.actor.user) ? [IN_SYNC_FOLDER] : [];
  return { ...result, not_cleared: [...(await filesHoldingPurged(context)), ...inFolder, ...result.not_cleared] };
}

/** What hooks have delivered is stored first, so that it is among what is chosen. */
const forget = daemonOperation({
  ...forgetWithTeam,
  async run(context, asked) {
    if (asked.purge) await context.service.capture.finish();
    else if (asked.ids.length === 0) await context.service.capture.drain();
    return withCopiesElsewhere(context, await forgetWithTeam.run(context, asked));
  },
});

const forgetSession = daemonOperation({
  ...operations["session.forget"],
  async run(context, asked) {
    await context.service.capture.finish();
    return withCopiesElsewhere(context, await operations["session.forget"].run(context, asked));
  },
});

/** All that the socket offers: the engine's operations, and those that need this machine. */
export const daemonOperations = {
  ...operations,
  ...captureOperations,
  ...syncOperations,
  // Each of these wraps the engine's operation of that name, and runs it wherever no team is involved.
  recall: recallWithTeam,
  remember: rememberWithTeam,
  list: listWithTeam,
  show: showWithTeam,
  update: updateWithTeam,
  restore: restoreWithTeam,
  pin: pinWithTeam,
  approve: approveWithTeam,
  "conflict.list": listConflictsWithTeam,
  "conflict.settle": settleConflictWithTeam,
  forget,
  "session.forget": forgetSession,
  maintain,
  share,
  "share.repository": shareInRepository,
  "connection.add": connect,
  "connection.list": listConnections,
  "connection.remove": disconnect,
  status,
  checkup,
  reindex,
};

export type DaemonOperations = typeof daemonOperations;

/** Runs the operation that a request names. */
export async function dispatch(service: Service, name: string, input: unknown, caller: Caller): Promise<unknown> {
  if (!Object.hasOwn(daemonOperations, name)) {
    throw new MemoryError("invalid", `There is no operation "${name}" in version ${VERSION}. Upgrade memory.`);
  }
  const declared = daemonOperations[name as keyof DaemonOperations] as DaemonOperation;
  return service.guardingKeys(() =>
    service.engine.run(inCheckout(name, declared), input, caller, { service, home: service.settings.home }),
  );
}
