/**
 * A space's graph is a `MemorySpace` node, which says how far it is, and a `MemoryNode` for each linked memory.
 * `$space` is the store's epoch and the space's name. Only ids, kinds and weights are sent, never a memory's text.
 */

export const CONSTRAINTS: readonly string[] = [
  "CREATE CONSTRAINT memory_space IF NOT EXISTS FOR (s:MemorySpace) REQUIRE s.space IS UNIQUE",
  "CREATE CONSTRAINT memory_node IF NOT EXISTS FOR (n:MemoryNode) REQUIRE (n.space, n.id) IS UNIQUE",
];

export const STATE: string = `
  MATCH (s:MemorySpace {space: $space})
  RETURN s.version AS version, s.position AS position, s.at AS at, timestamp() - s.written AS age`;

/** Setting a property takes the node's lock, so the version that is returned holds until the commit. */
export const LOCK: string = `
  MERGE (s:MemorySpace {space: $space})
  SET s.written = timestamp()
  RETURN s.version AS version`;

export const ADVANCE: string = `
  MATCH (s:MemorySpace {space: $space})
  SET s.version = $version, s.position = $position, s.at = $at`;

/** A condition on `id` lets the index on both properties serve. */
export const ANY_NODE = "MATCH (n:MemoryNode {space: $space}) WHERE n.id >= 0 RETURN n.id LIMIT 1";

export const DELETE_SOME: string = `
  MATCH (n:MemoryNode {space: $space}) WHERE n.id >= 0
  WITH n LIMIT 1000
  DETACH DELETE n`;

export const DELETE_NODES: string = `
  UNWIND $ids AS id
  MATCH (n:MemoryNode {space: $space, id: id})
  DETACH DELETE n`;

export const ADD_EDGES: string = `
  UNWIND $edges AS edge
  MERGE (source:MemoryNode {space: $space, id: edge.source})
  MERGE (target:MemoryNode {space: $space, id: edge.target})
  MERGE (source)-[link:LINK]->(target)
  SET link.kind = edge.kind, link.weight = edge.weight`;

/** One list for each id, in order. Of two memories that link to each other, the heavier link counts. */
export const NEIGHBOURS: string = `
  MATCH (s:MemorySpace {space: $space})
  RETURN s.position AS position, COLLECT {
    UNWIND $ids AS id
    RETURN COLLECT {
      MATCH (:MemoryNode {space: $space, id: id})-[link:LINK]-(other)
      WITH other.id AS neighbour, min([-link.weight, link.kind]) AS best
      ORDER BY best[0], neighbour LIMIT $limit
      RETURN {id: neighbour, kind: best[1], weight: -best[0]}
    }
  } AS lists`;

export const EDGES_FROM: string = `
  UNWIND $ids AS id
  MATCH (:MemoryNode {space: $space, id: id})-[link:LINK]->(other)
  RETURN id AS source, other.id AS target, link.kind AS kind, link.weight AS weight`;

export const COUNT_EDGES: string = `
  MATCH (n:MemoryNode {space: $space})-[link:LINK]->() WHERE n.id >= 0
  RETURN count(link) AS edges`;
