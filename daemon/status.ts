import * as z from "zod";
import { isoTime } from "../core/dates.ts";
import { type SessionStatus, sessionStatus } from "../core/injection/status.ts";
import { type Counts, count } from "../core/operations/list.ts";
import { findProject } from "../core/projects/identity.ts";
import { VERSION } from "../platform/version.ts";
import { syncStatus } from "../sync/operations.ts";
import type { SyncStatus } from "../sync/status.ts";
import { daemonOperation } from "./daemon-operation.ts";

export interface Status extends Counts, SessionStatus {
  pid: number;
  version: string;
  home: string;
  user: string;
  /** The caller's folder's, whether or not it has memories yet. */
  project: string | null;
  database: string;
  graph: string;
  /** The model of the stored vectors. */
  model: string;
  /** Where inference runs. */
  backend: string;
  last_snapshot: string | null;
  last_sweep: string | null;
  /** What hooks delivered is still being read. */
  capturing: boolean;
  /** How many memories are found by their words alone, until they have been embedded in the background. */
  unembedded: number;
  /** What a purge left on disk is still being cleared. */
  erasing: boolean;
  /** Null while sync is off, and for an agent. */
  sync: SyncStatus | null;
}

export const status = daemonOperation({
  action: "get the status",
  input: z.object({}),
  async run(context): Promise<Status> {
    const { service, actor, caller, ports, space } = context;
    const { catalog } = await space.read();
    const sweptAt = await service.storeSettings.get("swept_at");
    return {
      pid: process.pid,
      version: VERSION,
      ...(await count.run(context, {})),
      home: service.settings.home,
      user: actor.user,
      project: caller.project ? (findProject(catalog, caller.project) ?? caller.project).name : null,
      database: service.database.description,
      graph: await service.graphs.state(),
      model: ports.vectorModel.model,
      backend: await service.models.backend(),
      last_snapshot: service.snapshots?.completeUntil ?? null,
      last_sweep: sweptAt === undefined ? null : isoTime(Number(sweptAt)),
      ...(await sessionStatus(context)),
      capturing: service.capture.busy,
      unembedded: space.unembedded,
      erasing: (await service.storeSettings.get("erasing")) !== undefined,
      sync: actor.keeper && service.sync.isOn(actor.user) ? await syncStatus(context) : null,
    };
  },
});
