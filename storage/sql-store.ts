import { DAY } from "../core/forgetting/strength.ts";
import type { Edge } from "../core/model/edge.ts";
import type { Memory } from "../core/model/memory.ts";
import type {
  Catalog,
  Changes,
  Head,
  OptOut,
  Project,
  Receipt,
  RevisionEntry,
  Store,
  Tombstone,
  Touched,
} from "../core/ports/store.ts";
import { intArray, type Sql } from "./sql.ts";
import { VectorTable } from "./vector-table.ts";
import { touchedBy, writeChanges } from "./write-changes.ts";

/** A loaded space or a cached index that is further behind than this loads afresh. */
const KEPT_CHANGES = 10_000;

const HEAD = `select position::float8 as position, next_id as "nextId" from spaces where space = $1`;

/**
 * The rows of a table for each id in $2. PGlite keeps no statistics, so the plan is spelt out: one index probe an id.
 * `offset 0` keeps the planner from turning it into a scan of the whole space.
 */
function probe(table: string, column: string): string {
  return `unnest($2::int[]) wanted, lateral (select * from ${table} where space = $1 and ${column} = wanted offset 0) ${table}`;
}

const edgesBy = (end: string): string => `select source, target, kind, weight from ${probe("edges", end)}`;

/** The store in PostgreSQL, embedded or on a server. */
export class SqlStore implements Store {
  readonly vectorTable: VectorTable;
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
    this.vectorTable = new VectorTable(sql);
  }

  exclusively<T>(space: string, work: (head: Head) => Promise<T>): Promise<T> {
    const lock = async (): Promise<Head | undefined> => (await this.#sql.query<Head>(`${HEAD} for update`, [space]))[0];
    return this.#sql.transaction(async () => {
      let head = await lock();
      while (!head) {
        await this.#sql.query("insert into spaces (space) values ($1) on conflict do nothing", [space]);
        head = await lock();
      }
      return work(head);
    });
  }

  async commit(
    space: string,
    commit: { changes: Changes; head: Head; model: string; receipt?: Receipt },
  ): Promise<void> {
    const { changes, head, receipt } = commit;
    await writeChanges(this.#sql, this.vectorTable, space, commit);
    // Kept replies may quote what is being destroyed.
    if (changes.removed.size > 0) await this.#dropReceipts("space = $1", space);
    await this.#sql.query(
      `with moved as (update spaces set position = $2, next_id = $3 where space = $1)
       insert into changes values ($1, $2, $4, $5, $6, $7)`,
      [
        space,
        head.position,
        head.nextId,
        Date.now(),
        JSON.stringify(touchedBy(changes)),
        receipt?.requestId ?? null,
        receipt ? JSON.stringify(receipt.reply ?? null) : null,
      ],
    );
  }

  async receipt(space: string, requestId: string): Promise<Receipt | undefined> {
    // By id alone, so that only its own index can serve.
    const rows = await this.#sql.query<{ space: string; reply: string }>(
      "select space, reply from changes where request_id = $1",
      [requestId],
    );
    const row = rows.find((found) => found.space === space);
    return row && { requestId, reply: JSON.parse(row.reply) };
  }

  async spaces(): Promise<string[]> {
    return (await this.#sql.query<{ space: string }>("select space from spaces order by space")).map(
      (row) => row.space,
    );
  }

  async head(space: string): Promise<Head> {
    return (await this.#sql.query<Head>(HEAD, [space]))[0] ?? { position: 0, nextId: 1 };
  }

  async touched(space: string, from: number, to: number): Promise<Touched | undefined> {
    const rows = await this.#sql.rows<{ touched: Touched }>(
      "select touched::json from changes where space = $1 and position > $2 and position <= $3",
      [space, from, to],
    );
    if (rows.length !== to - from) return undefined;
    const lists = ["memories", "embedded", "relinked", "revised", "buried", "optedOut"] as const;
    const union = (list: (typeof lists)[number]): unknown[] =>
      [...new Set(rows.flatMap<unknown>((row) => row.touched[list] ?? []))].sort((a, b) => Number(a) - Number(b));
    const catalog = rows.some((row) => row.touched.catalog);
    return { ...Object.fromEntries(lists.map((list) => [list, union(list)])), catalog } as Touched;
  }

  /** When a commit was made, while the log still holds it. */
  async committedAt(space: string, position: number): Promise<number | undefined> {
    const select = "select at::float8 as at from changes where space = $1 and position = $2";
    return (await this.#sql.query<{ at: number }>(select, [space, position]))[0]?.at;
  }

  async ids(space: string, { after = 0, limit = 2 ** 31 - 1 } = {}): Promise<number[]> {
    const select = "select id from usage where space = $1 and id > $2 order by id limit $3";
    return (await this.#sql.rows<{ id: number }>(select, [space, after, limit])).map((row) => row.id);
  }

  memories(space: string, ids: readonly number[]): Promise<Memory[]> {
    return this.#byIds(
      `select memories.*, last_accessed_at, recall_count from ${probe("memories", "id")},
       lateral (select * from usage where space = $1 and id = wanted offset 0) usage`,
      space,
      ids,
    );
  }

  vectors(space: string, ids: readonly number[], model: string): Promise<Map<number, Float32Array[]>> {
    return this.vectorTable.read(space, ids, model);
  }

  revisions(space: string, ids: readonly number[] | "all"): Promise<RevisionEntry[]> {
    const from = (rows: string): string =>
      `select id, digest, written_at, replaced_at, position, octet_length(content) as bytes from ${rows}
       order by id, replaced_at, written_at, digest`;
    if (ids === "all") return this.#sql.rows(from("history where space = $1"), [space]);
    return this.#byIds(from(probe("history", "id")), space, ids);
  }

  async revisionTexts(space: string, entries: readonly RevisionEntry[]): Promise<(string | undefined)[]> {
    const rows = await this.#sql.rows<{ content: string | null }>(
      `select (select content from history where space = $1 and id = e.id and written_at = e.written_at and digest = e.digest)
       from rows from (json_to_recordset($2::text::json) as (id int, written_at bigint, digest text))
         with ordinality e (id, written_at, digest, place) order by place`,
      [space, JSON.stringify(entries)],
    );
    return rows.map((row) => row.content ?? undefined);
  }

  edgesFrom(space: string, ids: readonly number[]): Promise<Edge[]> {
    return this.#byIds(edgesBy("source"), space, ids);
  }

  edgesAt(space: string, ids: readonly number[]): Promise<Edge[]> {
    return this.#byIds(`${edgesBy("source")} union ${edgesBy("target")}`, space, ids);
  }

  async catalog(space: string): Promise<Catalog> {
    const all = <Row>(columns: string, table: string): Promise<Row[]> =>
      this.#sql.rows<Row>(`select ${columns} from ${table} where space = $1`, [space]);
    const projects = await all<Project>("name, aliases, uids, named_at", "projects");
    const activity = await all<{ project: string; days: string[] }>("project, days", "activity");
    const tombstones = await all<Tombstone>("uid, digests, purged_at", "tombstones");
    const optOuts = await all<OptOut>("session, closed, since", "opt_outs");
    return {
      projects: new Map(projects.map((project) => [project.name, project])),
      activity: new Map(activity.map(({ project, days }) => [project, days])),
      tombstones: new Map(tombstones.map((tombstone) => [tombstone.uid, tombstone])),
      optOuts: new Map(optOuts.map((optOut) => [optOut.session, optOut])),
    };
  }

  async bookmark(space: string, key: string): Promise<unknown> {
    const [row] = await this.#sql.query<{ value: string }>("select value from marks where space = $1 and key = $2", [
      space,
      key,
    ]);
    return row && JSON.parse(row.value);
  }

  async bookmarks(space: string, prefix: string): Promise<Map<string, unknown>> {
    const rows = await this.#sql.query<{ key: string; value: string }>(
      "select key, value from marks where space = $1 and starts_with(key, $2)",
      [space, prefix],
    );
    return new Map(rows.map(({ key, value }) => [key, JSON.parse(value)]));
  }

  /** Trims the change log, and drops replies that no retry will still ask for. */
  async prune(): Promise<void> {
    await this.#sql.query(
      "delete from changes using spaces where changes.space = spaces.space and changes.position <= spaces.position - $1",
      [KEPT_CHANGES],
    );
    await this.#dropReceipts("at < $1", Date.now() - DAY);
  }

  async #dropReceipts(condition: string, value: unknown): Promise<void> {
    await this.#sql.query(
      `update changes set request_id = null, reply = null where request_id is not null and ${condition}`,
      [value],
    );
  }

  async #byIds<Row>(select: string, space: string, ids: readonly number[]): Promise<Row[]> {
    return ids.length === 0 ? [] : this.#sql.rows<Row>(select, [space, intArray(ids)]);
  }
}
