import { sha256 } from "../core/hashes.ts";
import type { Changes, Head, Touched } from "../core/ports/store.ts";
import { intArray, type Sql } from "./sql.ts";
import type { VectorTable } from "./vector-table.ts";

const KEEP_EARLIER = `on conflict (space, id, written_at, digest) do update
  set replaced_at = least(history.replaced_at, excluded.replaced_at), position = excluded.position`;

/** Writes the rows of one commit. Table and column names are ours; all of a user's text goes in as parameters. */
export async function writeChanges(
  sql: Sql,
  vectors: VectorTable,
  space: string,
  { changes, model, head }: { changes: Changes; model: string; head: Head },
): Promise<void> {
  const removed = [...changes.removed];
  const clear = async (table: string, column: string, ids: Iterable<number>): Promise<void> => {
    const stored = [...ids, ...removed].filter((id) => !changes.added.has(id));
    if (stored.length === 0) return;
    await sql.query(`delete from ${table} where space = $1 and ${column} = any($2::int[])`, [space, intArray(stored)]);
  };
  const insert = async (table: string, rows: readonly object[], onConflict = ""): Promise<void> => {
    if (rows.length === 0) return;
    await sql.query(
      `insert into ${table} select * from json_populate_recordset(null::${table}, $1::text::json) ${onConflict}`,
      [JSON.stringify(rows)],
    );
  };
  /** Quicker than JSON, for narrow tables that hold only numbers and words of our own. */
  const insertColumns = async <Row>(
    table: string,
    rows: readonly Row[],
    types: Partial<Record<keyof Row, string>>,
  ): Promise<void> => {
    if (rows.length === 0) return;
    const columns = Object.keys(types) as (keyof Row)[];
    const arrays = columns.map((column, at) => `$${at + 2}::${types[column]}[]`);
    await sql.query(`insert into ${table} (space, ${columns.join()}) select $1, * from unnest(${arrays.join()})`, [
      space,
      ...columns.map((column) => `{${rows.map((row) => row[column]).join()}}`),
    ]);
  };
  const replace = async <T>(
    table: string,
    column: string,
    values: Map<string, T | null>,
    row: (value: T) => object,
  ): Promise<void> => {
    if (values.size === 0) return;
    await sql.query(
      `delete from ${table} where space = $1 and ${column} = any(array(select json_array_elements_text($2::text::json)))`,
      [space, JSON.stringify([...values.keys()])],
    );
    await insert(
      table,
      [...values].flatMap(([key, value]) => (value === null ? [] : [{ space, [column]: key, ...row(value) }])),
    );
  };

  await clear("memories", "id", changes.memories.keys());
  await insert("memories", [...changes.memories.values()]);
  await clear("usage", "id", [...changes.memories.keys(), ...changes.usage.keys()]);
  await insertColumns("usage", [...changes.memories.values(), ...changes.usage.values()], {
    id: "int",
    last_accessed_at: "bigint",
    recall_count: "float8",
  });
  await clear("vectors", "id", changes.vectors.keys());
  await vectors.insert(space, changes.vectors, model);
  await clear("history", "id", []);
  const revisions = [...changes.history].flatMap(([id, texts]) =>
    texts.map((text) => ({ space, id, ...text, digest: sha256(text.content), position: head.position })),
  );
  await insert("history", revisions, KEEP_EARLIER);
  await clear("edges", "source", changes.edges.keys());
  await insertColumns("edges", [...changes.edges.values()].flat(), {
    source: "int",
    target: "int",
    kind: "text",
    weight: "float8",
  });
  await clear("edges", "target", []);

  await replace("projects", "name", changes.projects, (project) => project);
  await replace("activity", "project", changes.activity, (days) => ({ days }));
  await replace("tombstones", "uid", changes.tombstones, (tombstone) => tombstone);
  await replace("opt_outs", "session", changes.optOuts, (optOut) => optOut);
  await replace("marks", "key", changes.bookmarks, (value) => ({ value: JSON.stringify(value) }));
}

/** A commit's entry in the change log. */
export function touchedBy(changes: Changes): Touched {
  const { memories, usage, removed, vectors, edges, history, projects, activity, tombstones, optOuts } = changes;
  return {
    memories: [...memories.keys(), ...usage.keys(), ...removed],
    embedded: [...vectors.keys()],
    relinked: [...edges.keys()],
    revised: [...history.keys()],
    buried: [...tombstones.keys()],
    optedOut: [...optOuts.keys()],
    catalog: projects.size + activity.size + tombstones.size + optOuts.size > 0,
  };
}
