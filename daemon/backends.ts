import type { Graph } from "../core/model/edge.ts";
import type { VectorModel } from "../core/ports/store.ts";
import type { Notices } from "../home/notices.ts";
import type { Settings } from "../home/settings.ts";
import type { Database } from "../storage/database.ts";
import { GraphologyGraph } from "../storage/graphology-graph.ts";
import { ServerStore } from "../storage/postgres/server-store.ts";
import { SqlStore } from "../storage/sql-store.ts";

/** Where the graphs of all spaces live. */
export interface Graphs {
  /** For people. It holds no password. */
  readonly description: string;
  of(space: string): Graph;
  /** The description, or what keeps the graph from being used just now. */
  state(): Promise<string>;
  /** Compares the graph with the database, rebuilds what differs, and says what it found. Rejects if it cannot. */
  check(): Promise<string>;
  close(): Promise<void>;
}

export async function openDatabase(
  { home, database_url }: Settings,
  onBreakdown: (error: unknown) => void,
): Promise<Database> {
  if (database_url) return (await import("../storage/postgres/open.ts")).openPostgres(database_url);
  return (await import("../storage/pglite/open.ts")).openPglite({ home, onBreakdown });
}

export function openStore({ sql, embedded }: Database, vectorModel: VectorModel): SqlStore {
  return embedded ? new SqlStore(sql) : new ServerStore(sql, vectorModel);
}

export async function openGraphs(
  { neo4j_uri: uri, neo4j_user: user, neo4j_password: password }: Settings,
  { store, epoch, notices }: { store: SqlStore; epoch: string; notices: Pick<Notices, "log"> },
): Promise<Graphs> {
  if (uri) {
    const { Neo4jGraphs } = await import("../storage/neo4j/neo4j-graphs.ts");
    return new Neo4jGraphs({ uri, user, password }, { store, epoch, log: (line) => notices.log(line) });
  }
  const description = "graphology";
  return {
    description,
    of: (space) => new GraphologyGraph((ids) => store.edgesAt(space, ids)),
    state: async () => description,
    check: async () => `${description}, read from the database on demand`,
    close: async () => {},
  };
}
