import { MultiUndirectedGraph } from "graphology";
import type { Edge, Graph, Neighbour } from "../core/model/edge.ts";

/** At about 250 bytes an edge. Past it the graph starts afresh, and the neighbourhoods in use come back on demand. */
const MOST_EDGES = 100_000;

interface Node {
  /** Whether all its edges are here. */
  complete?: boolean;
  /** Its neighbours in order, kept because a hub has thousands. */
  sorted?: Neighbour[];
}

type LoadEdges = (ids: readonly number[]) => Promise<Edge[]>;

/** The part of a space's graph that recalls have touched, held in graphology. */
export class GraphologyGraph implements Graph {
  readonly #graph = new MultiUndirectedGraph<Node, { edge: Edge }>();
  readonly #load: LoadEdges;
  /** Counts changes, so that a load which one overtook is not kept. */
  #version = 0;

  /** `load` gives every stored edge that touches one of the ids. */
  constructor(load: LoadEdges) {
    this.#load = load;
  }

  async neighbours(ids: readonly number[], limit: number): Promise<Map<number, Neighbour[]>> {
    if (this.#graph.size + this.#graph.order > MOST_EDGES) {
      this.#graph.clear();
      this.#version++;
    }
    const found = new Map<number, Neighbour[]>();
    const missing: number[] = [];
    for (const id of new Set(ids)) {
      if (this.#graph.hasNode(id) && this.#graph.getNodeAttribute(id, "complete")) found.set(id, this.#sorted(id));
      else missing.push(id);
    }
    if (missing.length > 0) for (const [id, neighbours] of await this.#fetch(missing)) found.set(id, neighbours);
    return new Map(ids.map((id) => [id, found.get(id)?.slice(0, limit) ?? []]));
  }

  relinked(sources: readonly number[], edges: readonly Edge[]): void {
    this.#version++;
    const graph = this.#graph;
    for (const id of sources) {
      if (!graph.hasNode(id)) continue;
      for (const key of graph.filterEdges(id, (_, { edge }) => edge.source === id)) {
        for (const end of graph.extremities(key)) graph.removeNodeAttribute(end, "sorted");
        graph.dropEdge(key);
      }
    }
    for (const edge of edges) {
      if (graph.hasNode(edge.source) || graph.hasNode(edge.target)) this.#add(edge);
    }
  }

  async #fetch(ids: readonly number[]): Promise<Map<number, Neighbour[]>> {
    const version = this.#version;
    const edges = await this.#load(ids);
    const holder = version === this.#version ? this : new GraphologyGraph(this.#load);
    for (const edge of edges) holder.#add(edge);
    for (const id of ids) holder.#graph.mergeNode(id, { complete: true });
    return new Map(ids.map((id) => [id, holder.#sorted(id)]));
  }

  #add(edge: Edge): void {
    this.#graph.mergeNode(edge.source, { sorted: undefined });
    this.#graph.mergeNode(edge.target, { sorted: undefined });
    // After an edit, two memories can each own an edge to the other.
    this.#graph.mergeEdgeWithKey(`${edge.source} ${edge.target}`, edge.source, edge.target, { edge });
  }

  #sorted(id: number): Neighbour[] {
    const node = this.#graph.getNodeAttributes(id);
    if (node.sorted) return node.sorted;
    const links = this.#graph
      .mapEdges(id, (_, { edge: { source, target, kind, weight } }) => ({
        id: source === id ? target : source,
        kind,
        weight,
      }))
      .sort((a, b) => b.weight - a.weight || a.id - b.id || (a.kind < b.kind ? -1 : 1));
    node.sorted = [...Map.groupBy(links, (link) => link.id).values()].map(([heaviest]) => heaviest);
    return node.sorted;
  }
}
