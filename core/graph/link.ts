/**
 * Makes a new memory's links: to its nearest in meaning, to those that name the same rare thing, and to the message
 * before it. "Heron renders invoices" and "Priya looks after Heron" are linked, so a question on invoices finds Priya.
 */

import { type Triple, triplesOf } from "../language/english.ts";
import type { Edge } from "../model/edge.ts";
import { isCurrent, isStatement, type Memory } from "../model/memory.ts";
import { COUNT_BITS } from "../search/keyword-index.ts";
import type { Near, SearchIndex } from "../search/search-index.ts";
import { mentionsOf } from "./mentions.ts";

const SIMILAR_EDGES = 5;
const THREAD_WEIGHT = 0.3;

/** A verb that states a cause or a dependence ties two facts closer than one that only describes. */
const VERB_WEIGHTS: readonly [number, RegExp][] = [
  [1, /^(?:cause|break|fix|require|depend|need|block|trigger|replace)$/],
  [0.9, /^(?:use|prefer|build|own|run|call|store|handle|maintain)$/],
  [0.8, /^(?:work|know|avoid|like|love|hate|live)$/],
];
const PLAIN_VERB_WEIGHT = 0.7;

const ENTITY_EDGES = 5;
const LEAST_ENTITY_WEIGHT = 0.15;
/** A term that more memories hold than this says little about any two of them. */
const MOST_HOLDERS = { name: 12, subject: 4, word: 3 } as const;
/** A plain word, such as a host's name, ties two notes when no more than one memory in this many holds it. */
const RARE_AMONG = 200;
const PLAIN_WORD_WEIGHT = 0.7;
/** Chat names things in passing. */
const EPISODE_WEIGHT = 0.5;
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
  const triples = isStatement(memory) ? triplesOf(memory.content) : [];
  const found = [
    ...similarEdges(memory, triples, nearest ?? nearestTo(memory, vectors, index), index.cosines.link),
    ...entityEdges(memory, triples, index),
  ];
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

function nearestTo(memory: Memory, [vector]: readonly Float32Array[], index: SearchIndex): Near[] {
  if (!isStatement(memory) || !vector) return [];
  return index.nearest(vector, (other) => isStatement(other) && canLink(memory, other), SIMILAR_EDGES);
}

function similarEdges(memory: Memory, triples: readonly Triple[], nearest: readonly Near[], least: number): Edge[] {
  if (!isStatement(memory)) return [];
  const [weight] = VERB_WEIGHTS.find(([, verbs]) => triples.some(({ verb }) => verbs.test(verb))) ?? [
    PLAIN_VERB_WEIGHT,
  ];
  return nearest
    .filter((other) => other.cosine >= least && isStatement(other.memory) && canLink(memory, other.memory))
    .slice(0, SIMILAR_EDGES)
    .map((other) => edge(memory, other.memory.id, "similar", other.cosine * weight));
}

function entityEdges(memory: Memory, triples: readonly Triple[], index: SearchIndex): Edge[] {
  const weights = new Map<number, number>();
  for (const [term, mention] of mentionsOf(memory.content, triples)) {
    if (mention === "word" && !isStatement(memory)) continue;
    const holders = holdersOf(term, memory, index, MOST_HOLDERS[mention]);
    for (const other of holders) {
      // What is a plain word here may be a name there: it may have opened a sentence, where all are capitalised.
      const named = mention !== "word" || mentionsOf(other.content, []).get(term) === "name";
      if (!named && index.size < RARE_AMONG * holders.length) continue;
      const weight = ((named ? 1 : PLAIN_WORD_WEIGHT) * focusOf(memory, other, index)) / holders.length ** 0.25;
      weights.set(other.id, Math.max(weight, weights.get(other.id) ?? 0));
    }
  }
  return [...weights]
    .filter(([, weight]) => weight >= LEAST_ENTITY_WEIGHT)
    .sort(([a, first], [b, second]) => second - first || b - a)
    .slice(0, ENTITY_EDGES)
    .map(([id, weight]) => edge(memory, id, "entity", weight));
}

/** How much a shared term ties two memories: a long text names many things, and is about few of them. */
function focusOf(memory: Memory, other: Memory, index: SearchIndex): number {
  const passages = ({ id }: Memory): number => index.keywords.passageCount[index.slotOf(id) ?? 0];
  return (memory.kind === "episode" ? EPISODE_WEIGHT : 1) / (passages(memory) * passages(other));
}

/**
 * The others that hold a term, or none when they are more than `most`. A note looks only at notes and rules, so that
 * chat cannot drown a name.
 */
function holdersOf(term: string, memory: Memory, index: SearchIndex, most: number): Memory[] {
  const holders: Memory[] = [];
  const postings = index.keywords.postings(term);
  if (postings.length > MOST_POSTINGS) return [];
  for (const posting of postings) {
    const other = index.at(index.keywords.slotOf[posting >> COUNT_BITS]);
    if (other === holders.at(-1) || !canLink(memory, other) || (isStatement(memory) && !isStatement(other))) continue;
    if (holders.push(other) > most) return [];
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
