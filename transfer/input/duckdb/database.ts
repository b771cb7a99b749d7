import { statSync } from "node:fs";
import type { Fields } from "../fields.ts";
import type { Tables } from "../tables.ts";
import { Blocks } from "./blocks.ts";
import { deletedRows, findTable, type Table } from "./catalog.ts";
import { isReadable, readColumn } from "./column.ts";

/** Embeddings, which are made again anyway. */
const ARRAY = 108;

export function isDuckDb(head: Buffer): boolean {
  return head.toString("latin1", 8, 12) === "DUCK";
}

function* rowsOf(blocks: Blocks, { columns, rowGroups }: Table): Generator<Fields> {
  const odd = columns.find(({ type }) => type !== ARRAY && !isReadable(type));
  if (odd) throw new Error(`its column ${odd.name} has type ${odd.type}`);
  for (const group of rowGroups) {
    const deleted = deletedRows(blocks, group);
    const readers = columns.flatMap(({ name, type }, index) =>
      type === ARRAY ? [] : [{ name, values: readColumn(blocks, group.columns[index], type) }],
    );
    for (let row = 0; row < group.rows; row++) {
      const cells = readers.map(({ name, values }) => [name, values.next().value]);
      if (cells.some(([, value]) => value === undefined)) throw new Error("a column ends early");
      if (!deleted.has(row)) yield Object.fromEntries(cells);
    }
  }
}

/**
 * Reads the plain tables of a DuckDB file, without the 50 MB that DuckDB itself would add to ours. It knows storage
 * version 64, which DuckDB 1.x writes unless told otherwise, and throws at whatever it does not know.
 */
export function openDuckDb(path: string): Tables {
  if (statSync(`${path}.wal`, { throwIfNoEntry: false })?.size)
    throw new Error("its newest changes are still in its .wal file");
  const blocks = new Blocks(path);
  let catalog: Buffer | undefined;
  const find = (name: string): Table | undefined => {
    catalog ??= blocks.catalog();
    return findTable(blocks, catalog, name);
  };
  return {
    has: (name) => find(name) !== undefined,
    rows: (name) => rowsOf(blocks, find(name) ?? { columns: [], rowGroups: [] }),
    [Symbol.dispose]: () => blocks[Symbol.dispose](),
  };
}
