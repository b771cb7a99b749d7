import { hostname } from "node:os";
import { isAbsolute } from "node:path";
import * as z from "zod";
import { requireKeeper } from "../core/access/actor.ts";
import { MemoryError, messageOf } from "../core/errors.ts";
import { union } from "../core/merge/catalog.ts";
import type { CheckResult } from "../core/model/check-result.ts";
import { label } from "../core/model/schemas.ts";
import type { Context, Operation } from "../core/operation.ts";
import { ensureProject, projectChoice, requireProject } from "../core/projects/catalog.ts";
import type { Device, Exchanged } from "./device.ts";
import { randomName } from "./folder.ts";
import { keptOutProjects, marksOf } from "./kept-out.ts";
import { removeLedger } from "./ledger.ts";
import { readMembership, syncKey, syncPath, writeMembership } from "./membership.ts";
import type { SyncSchedule } from "./schedule.ts";
import { describeDevice, type SyncStatus } from "./status.ts";

type SyncContext = Context & { home: string; service: { sync: SyncSchedule } };

export type Synced = SyncStatus & Exchanged;

/** Sync sends the person's private memories and takes approvals, so no agent may steer it. */
function syncOperation<Schema extends z.ZodType, Result>(
  declared: Operation<Schema, Result, SyncContext>,
): Operation<Schema, Result, SyncContext> {
  return {
    ...declared,
    run(context, input) {
      requireKeeper(context.actor, declared.action);
      return declared.run(context, input);
    },
  };
}

export async function syncStatus({ actor, home, service, space }: SyncContext): Promise<SyncStatus> {
  const status = await service.sync.deviceOf(actor.user)?.status();
  const excluded = keptOutProjects((await space.read()).catalog, readMembership(home, actor.user).excluded);
  return {
    ...(status ?? { folder: null, syncing: false, last_sync: null, devices: [], problems: [] }),
    excluded: excluded.map(({ name }) => name).sort(),
  };
}

/** For `memory doctor`: syncs, opening every file. Nothing while sync is off. */
export async function checkSync({ actor, service, timeZone }: SyncContext): Promise<CheckResult[]> {
  const failed = (problem: unknown): CheckResult => ({ check: "sync", ok: false, detail: messageOf(problem) });
  try {
    const device = service.sync.deviceOf(actor.user);
    if (!device) return [];
    await device.sync({ verify: true }).catch(() => {});
    const { folder, devices, problems } = await device.status();
    const detail = [folder, ...devices.map((each) => describeDevice(each, timeZone))].join("; ");
    return [{ check: "sync", ok: problems.length === 0, detail }, ...problems.map(failed)];
  } catch (error) {
    return [failed(error)];
  }
}

function requireDevice({ actor, service }: SyncContext): Device {
  const device = service.sync.deviceOf(actor.user);
  if (device) return device;
  throw new MemoryError("refused", "Sync is off. Run `memory sync init FOLDER` to start a folder, or to join one.");
}

async function syncNow(context: SyncContext): Promise<Synced> {
  return { ...(await requireDevice(context).sync()), ...(await syncStatus(context)) };
}

/** Joins a folder whose keys the command has opened, or has just put there. */
const join = syncOperation({
  action: "start syncing",
  input: z.object({
    folder: z.string().refine(isAbsolute),
    keys: z.array(syncKey).min(1),
    name: label.optional(),
  }),
  async run(context, asked): Promise<Synced> {
    const { actor, home, service } = context;
    await service.sync.release(actor.user);
    const before = readMembership(home, actor.user);
    const others = before.keys.filter(({ file }) => !asked.keys.some((key) => key.file === file));
    const isSame = before.folder === asked.folder || others.length < before.keys.length;
    if (!isSame) removeLedger(syncPath(home, actor.user, "ledger"));
    writeMembership(home, {
      ...before,
      folder: asked.folder,
      keys: isSame ? [...asked.keys, ...others] : asked.keys,
      name: asked.name ?? (before.name || hostname()),
      devices: isSame ? before.devices : [randomName("device"), ...before.devices],
    });
    return syncNow(context);
  },
});

/** Drops the key. The memories stay, and so does the list of projects that are kept out. */
const leave = syncOperation({
  action: "stop syncing",
  input: z.object({}),
  async run(context): Promise<{ folder: string | null; problems: string[] }> {
    const { actor, home, service } = context;
    const device = service.sync.deviceOf(actor.user);
    const problem = await device?.leave().catch(messageOf);
    const before = readMembership(home, actor.user);
    if (device) writeMembership(home, { ...before, folder: null, keys: [] });
    await service.sync.release(actor.user);
    removeLedger(syncPath(home, actor.user, "ledger"));
    return { folder: before.folder, problems: problem ? [problem] : [] };
  },
});

/** Keeps a project out of sync, or lets it in again. It works while sync is off, so that the project never leaves. */
const exclude = syncOperation({
  action: "change what is synced",
  input: z.object({ project: projectChoice, excluded: z.boolean().default(true) }),
  async run(context, asked): Promise<SyncStatus & { project: string }> {
    const { actor, home, service, space } = context;
    // A folder may have no memories yet. A name must exist, or a slip would leave the real project in.
    const project = await space.write((draft) =>
      requireProject(
        draft.loaded.catalog,
        typeof asked.project === "string" ? asked.project : ensureProject(draft, asked.project),
      ),
    );
    await service.sync.release(actor.user);
    const before = readMembership(home, actor.user);
    const marks = marksOf(project);
    const excluded = asked.excluded
      ? union(before.excluded, marks)
      : before.excluded.filter((mark) => !marks.includes(mark));
    writeMembership(home, { ...before, excluded });
    // The choice holds even if the folder is away. The status then says so.
    await service.sync
      .deviceOf(actor.user)
      ?.sync()
      .catch(() => {});
    return { project: project.name, ...(await syncStatus(context)) };
  },
});

const removeDevice = syncOperation({
  action: "remove the device",
  input: z.object({ device: label }),
  async run(context, asked): Promise<Synced> {
    const device = requireDevice(context);
    const refusal = (cause: string): MemoryError =>
      new MemoryError("refused", `Cannot remove ${asked.device}: ${cause}.`);
    const others = (await syncNow(context)).devices.filter(({ current }) => !current);
    const [named, ...more] = others.filter(({ id, name }) => id === asked.device || name === asked.device);
    if (!named) throw refusal("no other device has that name or id. `memory sync status` lists them");
    if (more.length > 0) throw refusal("several devices have that name. Give the id that `memory sync status` shows");
    if (named.holds_excluded)
      throw refusal("it holds a project that is kept out here. Remove it from a machine that syncs that");
    return { ...(await device.takeOver(named.id)), ...(await syncStatus(context)) };
  },
});

export const syncOperations = {
  "sync.now": syncOperation({ action: "sync", input: z.object({}), run: syncNow }),
  "sync.status": syncOperation({ action: "see the state of sync", input: z.object({}), run: syncStatus }),
  "sync.join": join,
  "sync.leave": leave,
  "sync.exclude": exclude,
  "sync.remove": removeDevice,
};
