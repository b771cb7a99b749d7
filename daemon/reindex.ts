import * as z from "zod";
import { requireKeeper } from "../core/access/actor.ts";
import { vectorsFor } from "../core/write/embed.ts";
import { daemonOperation } from "./daemon-operation.ts";
import type { Service } from "./service.ts";

/** Memories embedded in one step, which is how often progress is reported. */
const STEP = 256;

export interface Reindexed {
  model: string;
  done: number;
  total: number;
}

/** What is left to embed in each space, found once for a run. */
const backlogs = new WeakMap<Service, { total: number; left: Map<string, number[]> }>();

/**
 * One step of moving the store to the embedder in use: call it until `done` is `total`, then restart the daemon.
 * New vectors are kept beside the old until all are there, so a run that is cut short loses nothing and resumes.
 */
export const reindex = daemonOperation({
  action: "reindex",
  input: z.object({}),
  async run({ actor, service }): Promise<Reindexed> {
    requireKeeper(actor, "reindex");
    const { store, models, database, storeSettings } = service;
    const { model, width } = models.embedder;
    // Neither knows of these vectors, which are written past the change log.
    await Promise.all([service.erasure.finished(), service.embedding.stop()]);
    const backlog = backlogs.get(service) ?? (await findBacklog(service));
    backlogs.set(service, backlog);

    const [space, waiting] = [...backlog.left].find(([, ids]) => ids.length > 0) ?? [];
    if (space !== undefined && waiting) {
      const memories = await store.memories(space, waiting.slice(0, STEP));
      const vectors = await vectorsFor(models, memories);
      const byId = new Map(memories.map(({ id }, at) => [id, vectors[at]]));
      await database.sql.transaction(() => store.vectorTable.insert(space, byId, model));
      waiting.splice(0, STEP);
      service.housekeeping.changed();
    }

    const left = countLeft(backlog);
    if (left === 0) {
      const late = await database.sql.transaction(async () => {
        // Other replicas went on writing with the old model. They wait here, and then find the new stamp.
        await database.sql.exec("lock table spaces in exclusive mode");
        const found = await findBacklog(service);
        if (countLeft(found) > 0) return found;
        await store.vectorTable.keepOnly(model);
        await storeSettings.set("stamp", JSON.stringify({ model, width }));
        await storeSettings.set("epoch", crypto.randomUUID());
      });
      backlogs.delete(service);
      if (late) return { model, done: late.total - countLeft(late), total: late.total };
    }
    return { model, done: backlog.total - left, total: backlog.total };
  },
});

function countLeft({ left }: { left: Map<string, number[]> }): number {
  return [...left.values()].reduce((sum, ids) => sum + ids.length, 0);
}

async function findBacklog({ store, models }: Service): Promise<{ total: number; left: Map<string, number[]> }> {
  const left = new Map<string, number[]>();
  let total = 0;
  for (const space of await store.spaces()) {
    total += (await store.ids(space)).length;
    left.set(space, await store.vectorTable.lacking(space, models.embedder.model));
  }
  return { total, left };
}
