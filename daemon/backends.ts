import type { Graph } from "../core/edge.ts";
import type { Store } from "../core/store.ts";
import type { Database } from "../storage/database.ts";
import { GraphologyGraph } from "../storage/graphology-graph.ts";
import { openPglite } from "../storage/pglite/open.ts";
import type { Notices } from "./notices.ts";
import type { Settings } from "./settings.ts";

/** Where the graphs of all spaces live. */
export interface Graphs {
  /** For people. It holds no password. */
  readonly description: string;
  of(space: string): Graph;
  close(): Promise<void>;
}

export function openDatabase({ home }: Settings, onBreakdown: (error: unknown) => void): Promise<Database> {
  return openPglite({ home, onBreakdown });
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
