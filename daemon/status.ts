import * as z from "zod";
import { isoTime } from "../core/dates.ts";
import { type Counts, count } from "../core/operations/list.ts";
import { findProject } from "../core/projects.ts";
import { type SessionStatus, sessionStatus } from "../core/sessions/status.ts";
import { ownerOperation } from "./owner-operation.ts";
import { VERSION } from "./version.ts";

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
}

export const status = ownerOperation({
  action: "get the status",
  input: z.object({}),
  async run(context): Promise<Status> {
    const { service, actor, caller, parts, space } = context;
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
      model: parts.stamp.model,
      backend: await service.models.backend(),
      last_snapshot: service.snapshots?.completeUntil ?? null,
      last_sweep: sweptAt === undefined ? null : isoTime(Number(sweptAt)),
      ...(await sessionStatus(context)),
      capturing: service.capture.busy,
      unembedded: space.unembedded,
      erasing: (await service.storeSettings.get("erasing")) !== undefined,
    };
  },
});
