/**
 * `similar`: close in meaning. `entity`: names the same thing. `thread`: said next. `stated`: linked in its source.
 * `conflict`: the two may contradict each other, and nobody has settled which holds.
 */
export const EDGE_KINDS = ["similar", "entity", "thread", "stated", "conflict"] as const;
export type EdgeKind = (typeof EDGE_KINDS)[number];

/** A link between two memories of one space. Its source owns it, but it is walked both ways. One for each pair. */
export interface Edge {
  readonly source: number;
  readonly target: number;
  readonly kind: EdgeKind;
  /** 0 to 1. */
  readonly weight: number;
}

export interface Neighbour {
  readonly id: number;
  readonly kind: EdgeKind;
  readonly weight: number;
}

/** The links of one space, derived from the store's edges. It knows nothing of access: callers mask what it returns. */
export interface Graph {
  /**
   * Each memory's neighbours in either direction: the heaviest `limit`, heaviest first, ties by lower id.
   * Rejects when the graph's server is away; a recall then goes on without it.
   */
  neighbours(ids: readonly number[], limit: number): Promise<Map<number, Neighbour[]>>;
  /** Called after a commit that replaced the edges owned by `sources` with `edges`. */
  relinked(sources: readonly number[], edges: readonly Edge[]): void;
}
