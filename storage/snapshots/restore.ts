import { KEEPER } from "../../core/caller.ts";
import type { Engine } from "../../core/engine.ts";
import { MemoryError } from "../../core/errors.ts";
import type { TransferRecord } from "../../core/records.ts";
import { Generation } from "./generation.ts";

const BATCH = 500;

export interface Restored {
  from: string;
  /** What was stored after this time is missing. Unknown if the generation's own note of it is lost. */
  completeUntil: string | undefined;
}

/** Fills an empty store from the newest generation that is sound, if there is one. */
export async function restoreNewest(folder: string, engine: Engine): Promise<Restored | undefined> {
  for (const generation of Generation.all(folder)) {
    const records = generation.records();
    // The whole base is checked before its first record comes.
    const first = await records.next().catch((error: unknown) => {
      if (error instanceof MemoryError && error.code === "mismatch") throw error;
    });
    if (!first) continue;
    if (!first.done) await replay(engine, first.value, records);
    return { from: generation.basePath, completeUntil: generation.coverage?.at };
  }
  return undefined;
}

async function replay(engine: Engine, first: TransferRecord, rest: AsyncIterable<TransferRecord>): Promise<void> {
  let batch = [first];
  const send = (): Promise<unknown> => engine.call("import", { records: batch, trust: true }, KEEPER);
  for await (const record of rest) {
    // A batch is applied sort by sort, so a change of sort starts another, to keep the order of increments.
    if (batch.length === BATCH || record.type !== batch[0].type) {
      await send();
      batch = [];
    }
    batch.push(record);
  }
  await send();
}
