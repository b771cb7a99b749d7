import type { Graph } from "../core/edge.ts";
import type { Stamp, Store } from "../core/store.ts";
import type { Database } from "../storage/database.ts";
import { GraphologyGraph } from "../storage/graphology-graph.ts";
import { ServerStore } from "../storage/postgres/server-store.ts";
import { SqlStore } from "../storage/sql-store.ts";
import type { Notices } from "./notices.ts";
import type { Settings } from "./settings.ts";

/** Where the graphs of all spaces live. */
export interface Graphs {
  /** For people. It holds no password. */
  readonly description: string;
  of(space: string): Graph;
  close(): Promise<void>;
}

export async function openDatabase(
  { home, database_url }: Settings,
  onBreakdown: (error: unknown) => void,
): Promise<Database> {
  if (database_url) return (await import("../storage/postgres/open.ts")).openPostgres(database_url);
  return (await import("../storage/pglite/open.ts")).openPglite({ home, onBreakdown });
}

export function openStore({ sql, embedded }: Database, stamp: Stamp): SqlStore {
  return embedded ? new SqlStore(sql) : new ServerStore(sql, stamp);
}

export async function openGraphs(
  _: Settings,
  { store }: { store: Store; epoch: string; notices: Notices },
): Promise<Graphs> {
  return {
    description: "graphology",
    of: (space) => new GraphologyGraph((ids) => store.edgesAt(space, ids)),
    close: async () => {},
  };
}
