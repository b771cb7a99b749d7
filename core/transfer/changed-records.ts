import type { TransferRecord } from "../model/records.ts";
import type { Context } from "../operation.ts";
import type { Touched } from "../ports/store.ts";
import { giveWay, pagesOf } from "../queue.ts";
import {
  historyRecords,
  keepsVectors,
  keptOutRecords,
  linkRecords,
  memoryRecords,
  projectRecords,
} from "./export-records.ts";

const PAGE = 100;

/**
 * The records, in pages, that bring a copy of a space up to date with the commits after `position`, which touched these
 * things. They cost about as much as the changes did, however large the space is.
 */
export async function* changedRecords(
  context: Context,
  position: number,
  touched: Touched,
): AsyncGenerator<TransferRecord[]> {
  const { ports, space } = context;
  const loaded = await space.read();
  if (touched.catalog) yield [...projectRecords(loaded, () => true), ...keptOutRecords(loaded.catalog, touched)];
  const embedded = new Set(touched.embedded);
  const memories = [...new Set([...touched.memories, ...touched.relinked])].flatMap((id) => loaded.index.get(id) ?? []);
  for (const page of pagesOf(memories, PAGE)) {
    yield await memoryRecords(context, page, [], (memory) => embedded.has(memory.id) && keepsVectors(memory));
    await giveWay();
  }
  const added = (await ports.store.revisions(space.name, touched.revised)).filter((entry) => entry.position > position);
  for await (const record of historyRecords(context, loaded, added)) yield [record];
  for (const page of pagesOf(memories, PAGE)) yield await linkRecords(context, loaded, page);
}
