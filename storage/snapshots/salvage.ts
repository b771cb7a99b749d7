import { MemoryError, messageOf } from "../../core/errors.ts";
import { readSnapshotFile } from "../../transfer/snapshot.ts";
import type { Salvaged } from "./increments.ts";

/** Reads a snapshot through, and says what is wrong with it, if anything. One from a newer version is refused. */
export async function damageIn(path: string): Promise<string | undefined> {
  try {
    for await (const _ of readSnapshotFile(path));
    return undefined;
  } catch (error) {
    if (error instanceof MemoryError && error.code === "mismatch") throw error;
    // The rest of the message is advice for an import.
    return messageOf(error).split(". ")[0];
  }
}

/** A snapshot's records, up to where it can no longer be read. */
export async function* salvage(path: string): AsyncGenerator<Salvaged> {
  let count = 0;
  try {
    for await (const read of readSnapshotFile(path)) {
      count++;
      yield read;
    }
  } catch {
    yield { lost: `whatever came after its first ${count} records` };
  }
}
