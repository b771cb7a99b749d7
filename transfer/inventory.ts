import type { MemoryRecord } from "../core/model/records.ts";
import { causeOf } from "./cause.ts";
import { isMemory } from "./format.ts";
import type { Part, ReadOptions } from "./part.ts";
import { type Problem, readParts } from "./read-parts.ts";

const PREVIEW_LENGTH = 5;

/** What an import holds, learnt before anything is stored. */
export interface Inventory {
  /** The files that can be read to their end. */
  readonly parts: Part[];
  /** Those that cannot. */
  readonly failures: Problem[];
  memories: number;
  /** Agents' keys, which are taken only on trust. */
  keys: number;
  /** Memories that say that a person wrote or approved them, which is believed only on trust. */
  vouched: number;
  /** How many memories go to each user that the source names. */
  readonly owners: Map<string, number>;
  readonly preview: MemoryRecord[];
}

export function emptyInventory(): Inventory {
  return { parts: [], failures: [], memories: 0, keys: 0, vouched: 0, owners: new Map(), preview: [] };
}

async function inventoryOfPart(part: Part, options: ReadOptions): Promise<Inventory> {
  const inventory = emptyInventory();
  let isEmpty = true;
  for await (const reading of readParts([part], options)) {
    isEmpty &&= reading.line === 0;
    if (!("record" in reading)) continue;
    const { record } = reading;
    if (record.type === "agent") inventory.keys++;
    if (!isMemory(record)) continue;
    inventory.memories++;
    if (record.approved || record.origin === "person") inventory.vouched++;
    if (record.owner) inventory.owners.set(record.owner, (inventory.owners.get(record.owner) ?? 0) + 1);
    if (inventory.preview.length < PREVIEW_LENGTH) inventory.preview.push(record);
  }
  if (isEmpty && part.file === undefined)
    options.onNotice(`Nothing to import was found in it, read as ${part.format}.`);
  return inventory;
}

/**
 * Reads everything once. That is quick beside embedding, and it is what lets a cut-off file be refused whole.
 * One bad file of a folder is set aside; a lone one fails the import.
 */
export async function takeInventory(parts: readonly Part[], options: ReadOptions): Promise<Inventory> {
  const total = emptyInventory();
  for (const part of parts) {
    try {
      const first = await inventoryOfPart(part, options);
      const { memories, keys, vouched, owners, preview } = part.dates.hasLearnt
        ? await inventoryOfPart(part, options)
        : first;
      total.parts.push(part);
      total.memories += memories;
      total.keys += keys;
      total.vouched += vouched;
      for (const [owner, count] of owners) total.owners.set(owner, (total.owners.get(owner) ?? 0) + count);
      total.preview.push(...preview.slice(0, PREVIEW_LENGTH - total.preview.length));
    } catch (error) {
      if (part.file === undefined) throw error;
      total.failures.push({ file: part.file, line: 0, message: causeOf(error).message });
    }
  }
  return total;
}
