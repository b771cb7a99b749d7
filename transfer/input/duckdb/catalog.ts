import type { Address, Blocks } from "./blocks.ts";
import { Cursor, count, flag, list, nullable, type Read, struct, text, unsigned } from "./serial.ts";

export interface Table {
  /** In stored order. `type` is DuckDB's number for it. */
  readonly columns: readonly { readonly name: string; readonly type: number }[];
  readonly rowGroups: readonly RowGroup[];
}

export interface RowGroup {
  readonly rows: number;
  readonly columns: readonly Address[];
  readonly deletes?: Address;
}

const address: Read<Address> = (cursor) => {
  const { page = 0n, offset = 0 } = struct({ page: [100, unsigned], offset: [101, count] })(cursor);
  return { page, offset };
};

const logicalType: Read<{ id?: number }> = (cursor) => {
  const info = struct({ kind: [100, count], alias: [101, text], element: [200, logicalType], size: [201, count] });
  return struct({ id: [100, count], info: [101, nullable(info)] })(cursor);
};

const rowGroup = struct({
  start: [100, count],
  rows: [101, count],
  columns: [102, list(address)],
  deletes: [103, list(address)],
  hasBlocks: [104, flag],
  blocks: [105, list(unsigned)],
});

/** Fields as the patterns below spell them: a number in two bytes, then a value. */
function field(id: number, value?: string): string {
  const length = value === undefined ? "" : `\\x${value.length.toString(16).padStart(2, "0")}${value}`;
  return `\\x${id.toString(16)}\\x00${length}`;
}

const END = "\\xff\\xff";
const NUMBER = "[\\x80-\\xff]{0,9}[\\x00-\\x7f]";
/** A column's name and the start of its type. */
const COLUMN = new RegExp(`${field(100)}[\\x01-\\x7f](\\w+)${field(101)}(?=${field(100)})`, "g");
/** After a table's definition: the address of its data, and its number of rows. */
const DATA = new RegExp(
  `${END}${field(101)}(?=(?:${field(100)}${NUMBER})?(?:${field(101)}${NUMBER})?${END}${field(102)})`,
);
/** After a table's statistics: the number of its row groups, and the first of them, which starts at row 0. */
const ROW_GROUPS = new RegExp(`${END}(?=[^]{2}\\x00{6}${field(100)}\\x00${field(101)}${NUMBER}${field(102)})`);

function rowGroupsAt(blocks: Blocks, data: Address, total: number, width: number): RowGroup[] {
  if (total === 0) return [];
  const bytes = blocks.metadata(data);
  const cursor = new Cursor(bytes, (ROW_GROUPS.exec(bytes.toString("latin1"))?.index ?? -3) + 2);
  const groups = Array.from({ length: cursor.fixed(8) }, () => rowGroup(cursor));
  const rows = groups.reduce((sum, group) => sum + (group.rows ?? 0), 0);
  if (rows !== total || groups.some((group) => group.columns?.length !== width)) {
    throw new Error("a table's rows do not match its definition");
  }
  return groups.map(({ rows = 0, columns = [], deletes }) => ({ rows, columns, deletes: deletes?.[0] }));
}

/**
 * A table of the main schema. The catalog also holds whole SQL syntax trees, which nothing can skip without knowing
 * all of SQL, so the few fields that matter are found by their bytes and then checked against each other.
 */
export function findTable(blocks: Blocks, catalog: Buffer, name: string): Table | undefined {
  const bytes = catalog.toString("latin1");
  const definition = new RegExp(`${field(102, "main")}[^]{0,16}?${field(200, name)}${field(201)}${field(100)}`).exec(
    bytes,
  );
  if (!definition) return undefined;
  const start = definition.index + definition[0].length;
  const end = DATA.exec(bytes.slice(start));
  if (!end) throw new Error(`the table ${name} has no data`);

  const columns = [...bytes.slice(start, start + end.index).matchAll(COLUMN)].map((column) => ({
    name: column[1],
    type: logicalType(new Cursor(catalog, start + column.index + column[0].length)).id ?? 0,
  }));
  const cursor = new Cursor(catalog, start + end.index + 2);
  const { data, total = 0 } = struct({ data: [101, address], total: [102, count] }, "total")(cursor);
  if (!data || columns.length !== count(new Cursor(catalog, start))) throw new Error(`the table ${name} is unusual`);
  return { columns, rowGroups: rowGroupsAt(blocks, data, total, columns.length) };
}

const VECTOR_ROWS = 2048;

/** The rows of a group that were deleted but are still stored. They are listed for each run of 2,048. */
export function deletedRows(blocks: Blocks, { deletes }: RowGroup): Set<number> {
  const deleted = new Set<number>();
  const cursor = deletes && new Cursor(blocks.metadata(deletes));
  for (let left = cursor?.fixed(8) ?? 0; cursor && left > 0; left--) {
    const first = cursor.fixed(8) * VECTOR_ROWS;
    const isDeleted = deletionTest(cursor);
    for (let row = 0; row < VECTOR_ROWS; row++) if (isDeleted(row)) deleted.add(first + row);
  }
  return deleted;
}

function deletionTest(cursor: Cursor): (row: number) => boolean {
  const extent = (["all", "some", "none"] as const)[cursor.fixed(1)];
  if (extent === "none") return () => false;
  cursor.take(8);
  if (extent === "all") return () => true;
  const form = (["bits", "deleted", "kept"] as const)[cursor.fixed(1)];
  if (!extent || !form) throw new Error("its deleted rows are listed in an unknown way");
  if (form === "bits") {
    const bits = cursor.take(VECTOR_ROWS / 8);
    return (row) => Boolean(bits[row >> 3] & (1 << (row & 7)));
  }
  const listed = new Set(Array.from({ length: cursor.fixed(4) }, () => cursor.fixed(2)));
  return (row) => listed.has(row) === (form === "deleted");
}
