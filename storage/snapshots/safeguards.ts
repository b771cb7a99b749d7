/**
 * What must hold whichever generation is restored: keys, members, tombstones and opt-outs. They are an ordinary snapshot
 * of their own, small enough to be rewritten before the reply to a revocation or a purge.
 */
import { join } from "node:path";
import { keeperOf, ownerOf } from "../../core/access/actor.ts";
import type { Engine } from "../../core/engine.ts";
import { KEEPER } from "../../core/model/caller.ts";
import type { TransferRecord } from "../../core/model/records.ts";
import { everySpace } from "../../core/operations/export.ts";
import { accessRecords, keptOutRecords } from "../../core/transfer/export-records.ts";
import { saveText } from "../../transfer/save.ts";
import { writeSnapshot } from "../../transfer/snapshot.ts";

export function safeguardsPath(folder: string): string {
  return join(folder, "safeguards.jsonl");
}

export function writeSafeguards(folder: string, engine: Engine): Promise<void> {
  async function* records(): AsyncGenerator<TransferRecord> {
    for (const space of await everySpace(engine.ports)) {
      const access = await accessRecords(engine.contextOf(keeperOf(space), KEEPER));
      const keptOut = keptOutRecords(await engine.ports.store.catalog(space));
      for (const record of [...access, ...keptOut]) yield { ...record, owner: ownerOf(space) };
    }
  }
  return saveText(safeguardsPath(folder), writeSnapshot(records(), { all_users: true }));
}
