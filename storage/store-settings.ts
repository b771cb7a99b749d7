import type { Sql } from "./sql.ts";

/** Facts about the whole store. */
export type StoreSetting =
  /** Changes when cached indexes and snapshot positions stop being valid. */
  | "epoch"
  /** The model of the vectors, as JSON. */
  | "stamp"
  /** Claims a sweep among replicas. Only one that ended is noted as `swept_at`, so one that was cut short is caught up. */
  | "sweep_begun_at"
  | "swept_at"
  /** Set from before a purge until its bytes are gone, so that a crash in between is finished at the next start. */
  | "erasing";

export class StoreSettings {
  readonly #sql: Sql;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async get(key: StoreSetting): Promise<string | undefined> {
    return (await this.#sql.query<{ value: string }>("select value from settings where key = $1", [key]))[0]?.value;
  }

  /** The value, which becomes `initial` if there is none yet. */
  async ensure(key: StoreSetting, initial: string): Promise<string> {
    const known = await this.get(key);
    if (known !== undefined) return known;
    await this.#sql.query("insert into settings values ($1, $2) on conflict do nothing", [key, initial]);
    return (await this.get(key)) ?? initial;
  }

  /** Moves a time on to `now` if it is unset or at least `age` old. Of those who try together, one is told that it did. */
  async advance(key: StoreSetting, now: number, age: number): Promise<boolean> {
    const upsert = `insert into settings values ($1, $2)
      on conflict (key) do update set value = $2 where settings.value::float8 <= $3 returning key`;
    return (await this.#sql.query(upsert, [key, String(now), now - age])).length > 0;
  }

  async set(key: StoreSetting, value: string | null): Promise<void> {
    if (value === null) await this.#sql.query("delete from settings where key = $1", [key]);
    else
      await this.#sql.query("insert into settings values ($1, $2) on conflict (key) do update set value = $2", [
        key,
        value,
      ]);
  }
}
