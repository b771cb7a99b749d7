import type { Sql } from "./sql.ts";

/** An open, migrated database, embedded or on a server. */
export interface Database {
  readonly sql: Sql;
  /** For people. It holds no password. */
  readonly description: string;
  /** Whether it is in the home, where this process alone writes it, and so also snapshots it and caches its indexes. */
  readonly embedded: boolean;
  /** Set when it was made at this start. It takes effect, with whatever was put into it, at `finish`. */
  readonly created?: {
    finish(): Promise<void>;
    /** The home had a database before. */
    hadStore: boolean;
    damage?: { setAside: string; cause: string };
  };
  /** Whether enough has been written to be worth a `tidy`. */
  needsTidying(): Promise<boolean>;
  /** Reclaims the space of dead rows and of the log. */
  tidy(): Promise<void>;
  /** Clears the bytes of deleted rows as far as it can. The database stays in use meanwhile. */
  erase(signal: AbortSignal): Promise<void>;
  /** The places that `erase` does not reach. */
  uncleared(): string[];
  close(): Promise<void>;
}
