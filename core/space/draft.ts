import type { Edge } from "../edge.ts";
import type { Memory, Revision } from "../memory.ts";
import { type Changes, type Head, type Project, type Tombstone, WHOLE_SPACE } from "../store.ts";
import { rounded } from "../view.ts";
import type { Replica } from "./replica.ts";

/** Past this an imported id is not kept, so that the counter always has room. */
const LARGEST_KEPT_ID = 1_000_000_000;

/**
 * The commit being built. Each change shows in the replica at once, so later steps see earlier ones.
 * Check first and change last: a failure after a change costs a reload of the space.
 */
export class Draft {
  readonly replica: Replica;
  readonly changes: Changes = {
    memories: new Map(),
    added: new Set(),
    usage: new Map(),
    vectors: new Map(),
    history: new Map(),
    edges: new Map(),
    removed: new Set(),
    projects: new Map(),
    activity: new Map(),
    tombstones: new Map(),
    marks: new Map(),
  };
  readonly #head: Head;
  #nextId: number;

  constructor(replica: Replica, head: Head) {
    this.replica = replica;
    this.#head = head;
    this.#nextId = head.nextId;
  }

  get isEmpty(): boolean {
    return Object.values(this.changes).every((part) => part.size === 0);
  }

  /** The head once this is committed. */
  get head(): Head {
    return { position: this.#head.position + 1, nextId: this.#nextId };
  }

  /** Stores a new memory, under the wanted id if that is free. */
  add(fields: Omit<Memory, "id" | "space">, vectors: Float32Array[], wantedId = 0): Memory {
    const isFree = wantedId > 0 && wantedId <= LARGEST_KEPT_ID && !this.replica.index.get(wantedId);
    const id = isFree && !this.changes.removed.has(wantedId) ? wantedId : this.#nextId;
    this.#nextId = Math.max(this.#nextId, id + 1);
    this.changes.added.add(id);
    return this.put({ id, space: this.replica.name, ...fields }, vectors);
  }

  /** Stores a memory as given. A new text comes with its vectors. */
  put(memory: Memory, vectors?: Float32Array[]): Memory {
    this.changes.memories.set(memory.id, memory);
    this.changes.usage.delete(memory.id);
    if (vectors) this.changes.vectors.set(memory.id, vectors);
    this.replica.put(memory, vectors);
    return memory;
  }

  /** A change that somebody chose, which outranks the version before it in a merge even if the clock went back. */
  edit(memory: Memory, fields: Partial<Memory>, now: number, vectors?: Float32Array[]): Memory {
    return this.put({ ...memory, ...fields, updated_at: Math.max(now, memory.updated_at + 1) }, vectors);
  }

  use(memory: Memory, usage: Pick<Memory, "last_accessed_at" | "recall_count">): Memory {
    const used = { ...memory, ...usage };
    if (this.changes.memories.has(memory.id)) return this.put(used);
    this.changes.usage.set(memory.id, used);
    this.replica.put(used);
    return used;
  }

  /** Deletes a memory with its history, vectors and edges. */
  remove(id: number, tombstone: Tombstone): void {
    const { memories, usage, vectors, history, edges, removed } = this.changes;
    for (const part of [memories, usage, vectors, history]) part.delete(id);
    edges.set(id, []);
    removed.add(id);
    this.replica.remove(id);
    this.bury(tombstone);
  }

  bury(tombstone: Tombstone): void {
    this.changes.tombstones.set(tombstone.uid, tombstone);
    this.replica.catalog.tombstones.set(tombstone.uid, tombstone);
  }

  setHistory(id: number, revisions: readonly Revision[]): void {
    this.changes.history.set(id, revisions);
  }

  /** Replaces the edges that a memory owns. Of two to one target, the later is kept. */
  link(source: number, edges: readonly Edge[]): void {
    if (edges.length === 0 && this.changes.added.has(source) && !this.changes.edges.has(source)) return;
    const byTarget = new Map(edges.map((edge) => [edge.target, { ...edge, weight: rounded(edge.weight) }]));
    byTarget.delete(source);
    this.changes.edges.set(source, [...byTarget.values()]);
  }

  setProject(name: string, project: Project | null): void {
    setOrDelete(name, project, this.changes.projects, this.replica.catalog.projects);
  }

  setActivity(project: string, days: readonly string[] | null): void {
    setOrDelete(project, days, this.changes.activity, this.replica.catalog.activity);
  }

  /** Adds to the days on which a project was used. */
  addActivity(project: string, days: readonly string[]): void {
    const known = this.replica.catalog.activity.get(project) ?? [];
    if (days.some((day) => !known.includes(day))) this.setActivity(project, [...new Set([...known, ...days])].sort());
  }

  /** Notes that the space, and the project if there is one, was used on a day. Only such days count towards fading. */
  usedOn(day: string, project: string | null): void {
    this.addActivity(WHOLE_SPACE, [day]);
    if (project !== null && this.replica.catalog.projects.has(project)) this.addActivity(project, [day]);
  }

  /** Null deletes the mark. */
  setMark(key: string, value: unknown): void {
    this.changes.marks.set(key, value);
  }
}

function setOrDelete<T>(key: string, value: T | null, changes: Map<string, T | null>, held: Map<string, T>): void {
  changes.set(key, value);
  if (value === null) held.delete(key);
  else held.set(key, value);
}
