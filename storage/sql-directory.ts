import type { Directory, Key, Member } from "../core/ports/directory.ts";
import type { Sql } from "./sql.ts";

export class SqlDirectory implements Directory {
  readonly #sql: Sql;

  /** Counts the changes that this process made. */
  changes = 0;

  constructor(sql: Sql) {
    this.#sql = sql;
  }

  async key(hash: string): Promise<Key | undefined> {
    return (await this.#sql.rows<Key>("select * from keys where key_hash = $1", [hash]))[0];
  }

  keys(user?: string): Promise<Key[]> {
    return this.#sql.rows("select * from keys where $1::text is null or user_id = $1 order by user_id, agent_id", [
      user ?? null,
    ]);
  }

  async putKey(key: Key): Promise<void> {
    this.changes++;
    await this.#sql.query(
      `insert into keys select * from json_populate_record(null::keys, $1::text::json)
       on conflict (user_id, coalesce(agent_id, '')) do update
       set (key_hash, can_read, can_write, description, created_at, revoked_at) = (excluded.key_hash, excluded.can_read,
         excluded.can_write, excluded.description, excluded.created_at, excluded.revoked_at)`,
      [JSON.stringify(key)],
    );
  }

  members({ team, user }: { team?: string; user?: string } = {}): Promise<Member[]> {
    return this.#sql.rows(
      "select * from members where ($1::text is null or team = $1) and ($2::text is null or user_id = $2) order by team, user_id",
      [team ?? null, user ?? null],
    );
  }

  async putMember({ team, user_id, role }: Member): Promise<void> {
    this.changes++;
    await this.#sql.query(
      "insert into members values ($1, $2, $3) on conflict (team, user_id) do update set role = $3",
      [team, user_id, role],
    );
  }

  async removeMember(team: string, user: string): Promise<void> {
    this.changes++;
    await this.#sql.query("delete from members where team = $1 and user_id = $2", [team, user]);
  }
}
