import { MemoryError, messageOf } from "../../core/errors.ts";
import { stableUid } from "../../core/hashes.ts";
import { parseTime } from "../../core/iso-time.ts";
import { isSqlite, openSqlite } from "../../platform/sqlite.ts";
import { idOf } from "../field-names.ts";
import { type Entry, type Format, hasJson, type Input, listOf, type Sample, textOf } from "../format.ts";
import { isDuckDb, openDuckDb } from "../input/duckdb/database.ts";
import { type Fields, fieldsOf } from "../input/fields.ts";
import type { Tables } from "../input/tables.ts";

/** A row, with its line or else its number, or why it cannot be read. */
type Row = { readonly line: number; readonly value: Fields } | { readonly line: number; readonly error: string };
type RowsOf = (table: string) => AsyncIterable<Row>;

/** `GET /memories` returns 50 rows unless asked for more, and never over 500. */
const LISTING_LIMITS = [50, 500];

/** For a DuckDB file that we cannot read. Whoever ran YourMemory has Python with DuckDB. */
export const DUCKDB_EXPORT =
  `python3 -c "import duckdb, json, sys; db = duckdb.connect(sys.argv[1], read_only=True); ` +
  "print(json.dumps({t: [dict(zip(db.table(t).columns, r)) for r in db.table(t).fetchall()] " +
  `for (t,) in db.sql('SHOW TABLES').fetchall()}, default=str))" memories.duckdb > memories.json`;

function rawMemory(row: Fields, earlier: readonly Fields[]): Fields {
  const { content, created_at, importance } = row;
  const history = earlier.map(({ old_content, superseded_at }, index) => ({
    content: old_content,
    written_at: earlier[index - 1]?.superseded_at ?? created_at ?? superseded_at,
    replaced_at: superseded_at,
  }));
  const second = Math.floor(parseTime(textOf(created_at) ?? "") / 1000);
  return {
    // Ids start at 1 in every store, so a memory is known by its first text and when that was stored.
    uid: stableUid("yourmemory", history[0]?.content ?? content, second),
    id: idOf(row.id),
    owner: row.user_id,
    content,
    category: row.category,
    // DuckDB keeps it in 32 bits, which turns 0.8 into 0.800000011920929.
    importance: typeof importance === "number" ? Number(importance.toFixed(6)) : importance,
    recall_count: row.recall_count,
    agent_id: row.agent_id,
    visibility: row.visibility,
    context_paths: listOf(row.context_paths),
    created_at,
    updated_at: history.at(-1)?.replaced_at,
    last_accessed_at: row.last_accessed_at,
    state: row.archived_at ? "faded" : undefined,
    history: history.length > 0 ? history : undefined,
  };
}

function rawAgent(row: Fields): Fields {
  const { agent_id, description, created_at, revoked_at } = row;
  const access = { can_read: listOf(row.can_read), can_write: listOf(row.can_write ?? ["shared", "private"]) };
  const key = { key_hash: row.api_key_hash, created_at, revoked_at };
  return { type: "agent", owner: row.user_id, agent_id, description, ...key, ...access };
}

async function groupedBy(rows: AsyncIterable<Row>, column: string): Promise<Map<unknown, Fields[]>> {
  const values = (await Array.fromAsync(rows)).flatMap((row) => ("value" in row ? [row.value] : []));
  return Map.groupBy(values, (value) => value[column]);
}

async function* entriesOf(rowsOf: RowsOf): AsyncGenerator<Entry> {
  const histories = await groupedBy(rowsOf("memory_history"), "memory_id");
  const owners = new Set<unknown>();
  for (const table of ["memories", "memory_archive"]) {
    for await (const row of rowsOf(table)) {
      if ("value" in row) owners.add(row.value.user_id);
      yield "error" in row ? row : { line: row.line, raw: rawMemory(row.value, histories.get(row.value.id) ?? []) };
    }
  }
  for await (const row of rowsOf("agent_registrations")) {
    yield "error" in row ? row : { line: row.line, raw: rawAgent(row.value) };
  }
  for (const [owner, rows] of await groupedBy(rowsOf("user_activity"), "user_id")) {
    const days = rows.flatMap(({ active_on }) => textOf(active_on)?.slice(0, 10) ?? []);
    if (owners.has(owner)) yield { line: 1, record: { type: "activity", owner: textOf(owner), project: null, days } };
  }
}

function sqliteTables(path: string): Tables {
  const database = openSqlite(path, { readonly: true });
  const has = (table: string): boolean =>
    [...database.rows("SELECT name FROM sqlite_master WHERE type = 'table'")].some(({ name }) => name === table);
  return {
    has,
    rows: (table) => database.rows(`SELECT * FROM "${table}" ORDER BY rowid`),
    [Symbol.dispose]: database.close,
  };
}

async function* readDatabase(open: () => Tables, way: string): AsyncGenerator<Entry> {
  try {
    using tables = open();
    if (!tables.has("memories") || !tables.has("agent_registrations")) {
      throw new MemoryError("refused", "it is a database, but not YourMemory's. Export its rows as CSV or JSON.");
    }
    yield* entriesOf(async function* (table) {
      let line = 0;
      if (tables.has(table)) for (const value of tables.rows(table)) yield { line: ++line, value };
    });
  } catch (cause) {
    if (cause instanceof MemoryError) throw cause;
    throw new MemoryError("refused", `the database cannot be read (${messageOf(cause)}). ${way}`, { cause });
  }
}

async function* readListing(input: Input): AsyncGenerator<Entry> {
  let listed = 0;
  let isListing = false;
  yield* entriesOf(async function* (table) {
    for await (const event of input.json()) {
      if ("error" in event) {
        if (table === "memories") yield event;
      } else if (!("value" in event)) isListing = "total" in event.wrapper;
      else if ((event.list ?? "memories") === table) {
        if (table === "memories") listed++;
        yield { line: event.line, value: { user_id: textOf(event.wrapper.user_id), ...fieldsOf(event.value) } };
      }
    }
  });
  if (!isListing) return;
  yield { notice: "The HTTP listing lacks visibility, paths and keys; YourMemory's database file has them." };
  if (LISTING_LIMITS.includes(listed)) yield { notice: `It holds exactly ${listed} memories, so it may be cut short.` };
}

function isRow(value: Fields, wrapper: Fields): boolean {
  if ("agent_registrations" in wrapper) return true;
  const isListed = "total" in wrapper || "user_id" in wrapper || ("strength" in value && !("kind" in value));
  if (isListed) return "recall_count" in value && !("uid" in value);
  return ["id", "user_id", "recall_count", "category"].every((column) => column in value) && !("kind" in value);
}

/** YourMemory's DuckDB or SQLite store, its HTTP listing or export, or its tables as JSON. */
export const yourMemory: Format = {
  name: "yourmemory",
  recognises: (sample: Sample): boolean => isSqlite(sample.bytes) || isDuckDb(sample.bytes) || hasJson(sample, isRow),
  async *read(input: Input): AsyncGenerator<Entry> {
    const bytes = await input.head();
    if (!isSqlite(bytes) && !isDuckDb(bytes)) return yield* readListing(input);
    const path = await input.path();
    const retry = "Stop YourMemory and try again";
    if (isSqlite(bytes)) yield* readDatabase(() => sqliteTables(path), `${retry}, or use an earlier copy.`);
    else yield* readDatabase(() => openDuckDb(path), `${retry}, or import what this writes: ${DUCKDB_EXPORT}`);
  },
};
