import type { Edge } from "../edge.ts";
import { triplesOf } from "../language/english.ts";
import { isCurrent, isStatement, type Memory } from "../memory.ts";
import { COUNT_BITS } from "../search/keyword-index.ts";
import type { Near, SearchIndex } from "../search/search-index.ts";
import { entitiesOf } from "./entities.ts";

const SIMILAR_EDGES = 5;
const SIMILAR_FLOOR = 0.5;
const THREAD_WEIGHT = 0.3;

/** A verb that states a cause or a dependence ties two facts closer than one that only describes. */
const VERB_WEIGHTS: readonly [number, RegExp][] = [
  [1, /^(?:cause|break|fix|require|depend|need|block|trigger|replace)$/],
  [0.9, /^(?:use|prefer|build|own|run|call|store|handle|maintain)$/],
  [0.8, /^(?:work|know|avoid|like|love|hate|live)$/],
];
const PLAIN_VERB_WEIGHT = 0.7;

const ENTITY_EDGES = 5;
/** A name that more memories hold than this says little about any two of them. */
const MOST_HOLDERS = 12;
/** Bounds the work for a common word. */
const MOST_POSTINGS = 400;

/**
 * The edges that a memory owns; it must be in the index already. A caller that has just found the notes and rules
 * nearest to it passes them as `nearest`, which saves a scan.
 */
export function linksOf(
  memory: Memory,
  vectors: readonly Float32Array[],
  index: SearchIndex,
  nearest?: readonly Near[],
): Edge[] {
  const edges = new Map<number, Edge>();
  const found = [...similarEdges(memory, vectors, index, nearest), ...entityEdges(memory, index)];
  for (const edge of [...found, ...threadEdges(memory, index)]) {
    if (edge.weight > (edges.get(edge.target)?.weight ?? 0)) edges.set(edge.target, edge);
  }
  return [...edges.values()];
}

/** Whether some caller could see both at once. An edge's existence must not tell of a memory that its reader cannot. */
function canLink(memory: Memory, other: Memory): boolean {
  return (
    other.id !== memory.id &&
    isCurrent(other) &&
    (other.project === memory.project || other.project === null || memory.project === null) &&
    (other.visibility === "shared" || (memory.visibility === "private" && other.agent_id === memory.agent_id))
  );
}

function similarEdges(
  memory: Memory,
  vectors: readonly Float32Array[],
  index: SearchIndex,
  nearest?: readonly Near[],
): Edge[] {
  if (!isStatement(memory) || vectors.length === 0) return [];
  const linkable = (other: Memory): boolean => isStatement(other) && canLink(memory, other);
  const near = (nearest ?? index.nearest(vectors[0], linkable, SIMILAR_EDGES))
    .filter((other) => other.cosine >= SIMILAR_FLOOR && linkable(other.memory))
    .slice(0, SIMILAR_EDGES);
  if (near.length === 0) return [];
  const verbs = triplesOf(memory.content).map((triple) => triple.verb);
  const [weight] = VERB_WEIGHTS.find(([, pattern]) => verbs.some((verb) => pattern.test(verb))) ?? [PLAIN_VERB_WEIGHT];
  return near.map((other) => edge(memory, other.memory.id, "similar", other.cosine * weight));
}

function entityEdges(memory: Memory, index: SearchIndex): Edge[] {
  const weights = new Map<number, number>();
  for (const entity of entitiesOf(memory.content)) {
    const holders = holdersOf(entity, memory, index);
    if (holders.size > MOST_HOLDERS) continue;
    const weight = 1 / Math.sqrt(holders.size);
    for (const id of holders) weights.set(id, Math.max(weight, weights.get(id) ?? 0));
  }
  return [...weights]
    .sort(([a, first], [b, second]) => second - first || b - a)
    .slice(0, ENTITY_EDGES)
    .map(([id, weight]) => edge(memory, id, "entity", weight));
}

/** The ids of the others that hold a term. A note looks only at notes and rules, so that chat cannot drown a name. */
function holdersOf(term: string, memory: Memory, index: SearchIndex): Set<number> {
  const holders = new Set<number>();
  const postings = index.keywords.postings(term);
  if (postings.length > MOST_POSTINGS) return holders;
  for (let i = 0; i < postings.length && holders.size <= MOST_HOLDERS; i++) {
    const other = index.at(index.keywords.slotOf[postings[i] >> COUNT_BITS]);
    if (canLink(memory, other) && (isStatement(other) || !isStatement(memory))) holders.add(other.id);
  }
  return holders;
}

function threadEdges(memory: Memory, index: SearchIndex): Edge[] {
  const slot = index.slotOf(memory.id);
  if (slot === undefined) return [];
  return index.threads
    .beside(slot, -1, 1, (other) => canLink(memory, index.at(other)))
    .map((previous) => edge(memory, index.at(previous).id, "thread", THREAD_WEIGHT));
}

/** Weights are rounded, so that they survive any store and any snapshot unchanged. */
function edge(source: Memory, target: number, kind: Edge["kind"], weight: number): Edge {
  return { source: source.id, target, kind, weight: Math.round(weight * 1000) / 1000 };
}
