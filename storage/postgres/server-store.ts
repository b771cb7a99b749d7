import { MemoryError } from "../../core/errors.ts";
import type { Head, Store, VectorModel } from "../../core/ports/store.ts";
import { MIGRATIONS, refuseNewer } from "../migrate.ts";
import type { Sql } from "../sql.ts";
import { SqlStore } from "../sql-store.ts";

const STANDING = `select
  (select value from settings where key = 'stamp') as stamp,
  (select max(format) from memory_migrations) as format,
  (select at::float8 from changes where space = $1 and position = $2) as "seenAt",
  (select at::float8 from changes where space = $1 and position = $3) as at`;

interface Standing {
  stamp: string | null;
  format: number;
  seenAt: number | null;
  at: number | null;
}

/** The last commit of a space that this process knows of. A restore repeats positions, but not their times. */
interface Seen {
  position: number;
  at: number | null;
  era: number;
}

/** A store that others may reindex, migrate or restore from a backup while this process holds indexes of it. */
export class ServerStore extends SqlStore {
  readonly #sql: Sql;
  readonly #model: string;
  readonly #seen = new Map<string, Seen>();
  #eras = 0;

  constructor(sql: Sql, { model }: VectorModel) {
    super(sql);
    this.#sql = sql;
    this.#model = model;
  }

  override async head(space: string): Promise<Head> {
    return this.#checked(space, await super.head(space));
  }

  override exclusively<T>(space: string, work: (head: Head) => Promise<T>): Promise<T> {
    return super.exclusively(space, async (head) => work(await this.#checked(space, head)));
  }

  override async commit(...[space, commit]: Parameters<Store["commit"]>): Promise<void> {
    await super.commit(space, commit);
    await this.#checked(space, commit.head);
  }

  /** Refuses a store that is no longer the one that was opened, and begins a new era if the log was rewritten. */
  async #checked(space: string, head: Head): Promise<Head> {
    const seen = this.#seen.get(space);
    const parameters = [space, seen?.position ?? 0, head.position];
    const [{ stamp, format, seenAt, at }] = await this.#sql.query<Standing>(STANDING, parameters);
    refuseNewer(format, MIGRATIONS.length);
    if (stamp !== null) this.#refuseOtherModel(JSON.parse(stamp));
    const era = seen?.at === seenAt ? seen.era : ++this.#eras;
    this.#seen.set(space, { position: head.position, at, era });
    return { ...head, era };
  }

  #refuseOtherModel({ model }: VectorModel): void {
    if (model === this.#model) return;
    throw new MemoryError(
      "mismatch",
      `The store was reindexed with the model ${model} after this process opened it with ${this.#model}. ` +
        "Set MEMORY_MODEL_DIR to match, and restart it (`memory stop`). Nothing was changed.",
    );
  }
}
