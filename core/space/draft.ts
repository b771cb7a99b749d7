import { isDeepStrictEqual } from "node:util";
import { sha256 } from "../hashes.ts";
import { mergeOptOuts, mergeTombstones } from "../merge/catalog.ts";
import { asRevision } from "../merge/memory.ts";
import { edited, withFading } from "../merge/stamps.ts";
import type { Edge } from "../model/edge.ts";
import type { Memory, NewMemory, Revision } from "../model/memory.ts";
import { isCurrent, isDigest } from "../model/memory.ts";
import { rounded } from "../model/view.ts";
import type { OptOut } from "../ports/store.ts";
import { type Changes, type Head, type Project, type Tombstone, WHOLE_SPACE } from "../ports/store.ts";
import type { LoadedSpace } from "./loaded-space.ts";

/** Past this an imported id is not kept, so that the counter always has room. */
const LARGEST_KEPT_ID = 1_000_000_000;

/**
 * The commit being built. Each change shows in the loaded space at once, so later steps see earlier ones.
 * Check first and change last: a failure after a change costs a reload of the space.
 */
export class Draft {
  readonly loaded: LoadedSpace;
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
    optOuts: new Map(),
    bookmarks: new Map(),
  };
  /** Messages that were edited, withdrawn, brought back or removed. A digest may quote them. */
  readonly requoted: Memory[] = [];
  readonly #head: Head;
  #nextId: number;

  constructor(loaded: LoadedSpace, head: Head) {
    this.loaded = loaded;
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
  add(fields: NewMemory, vectors: Float32Array[], wantedId = 0): Memory {
    const isFree = wantedId > 0 && wantedId <= LARGEST_KEPT_ID && !this.loaded.index.get(wantedId);
    const id = isFree && !this.changes.removed.has(wantedId) ? wantedId : this.#nextId;
    this.#nextId = Math.max(this.#nextId, id + 1);
    this.changes.added.add(id);
    return this.put({ id, space: this.loaded.name, ...fields }, vectors);
  }

  /** Stores a memory as given. A new text comes with its vectors. */
  put(given: Memory, vectors?: Float32Array[]): Memory {
    const memory = withFading(given);
    const before = this.loaded.index.get(memory.id);
    if (
      before?.thread &&
      (isCurrent(before) !== isCurrent(memory) || (before.content !== memory.content && !isDigest(memory)))
    ) {
      this.requoted.push(memory);
    }
    this.changes.memories.set(memory.id, memory);
    this.changes.usage.delete(memory.id);
    if (vectors) this.changes.vectors.set(memory.id, vectors);
    this.loaded.put(memory, vectors);
    return memory;
  }

  /** A change that somebody chose. What it changes is stamped, and a text that it replaces goes to history. */
  edit(memory: Memory, fields: Partial<Memory>, now: number, vectors?: Float32Array[]): Memory {
    const after = edited(memory, fields, now);
    if (after.content === memory.content) return this.put(after, vectors);
    this.addHistory(memory.id, [asRevision(memory, after)]);
    return this.put({ ...after, fingerprint: after.fingerprint ?? sha256(memory.content) }, vectors);
  }

  use(memory: Memory, usage: Pick<Memory, "last_accessed_at" | "recall_count">): Memory {
    const used = { ...memory, ...usage };
    if (this.changes.memories.has(memory.id)) return this.put(used);
    this.changes.usage.set(memory.id, used);
    this.loaded.put(used);
    return used;
  }

  /** Deletes a memory with its history, vectors and edges. */
  remove(id: number, tombstone: Tombstone): void {
    const { memories, usage, vectors, history, edges, removed } = this.changes;
    for (const part of [memories, usage, vectors, history]) part.delete(id);
    const memory = this.loaded.index.get(id);
    if (memory?.thread) this.requoted.push(memory);
    edges.set(id, []);
    removed.add(id);
    this.loaded.remove(id);
    this.#bury(tombstone);
  }

  /** Keeps the tombstones, and deletes whichever of their memories are here. */
  removeAll(tombstones: readonly Tombstone[]): void {
    for (const tombstone of tombstones) {
      const memory = this.loaded.lookup.byUid(tombstone.uid);
      if (memory) this.remove(memory.id, tombstone);
      else this.#bury(tombstone);
    }
  }

  #bury(tombstone: Tombstone): void {
    const { tombstones } = this.loaded.catalog;
    const merged = mergeTombstones(tombstones.get(tombstone.uid), tombstone);
    if (isDeepStrictEqual(merged, tombstones.get(merged.uid))) return;
    this.changes.tombstones.set(merged.uid, merged);
    tombstones.set(merged.uid, merged);
  }

  setOptOut(optOut: OptOut): void {
    const { optOuts } = this.loaded.catalog;
    const merged = mergeOptOuts(optOuts.get(optOut.session), optOut);
    if (isDeepStrictEqual(merged, optOuts.get(merged.session))) return;
    this.changes.optOuts.set(merged.session, merged);
    optOuts.set(merged.session, merged);
  }

  addHistory(id: number, revisions: readonly Revision[]): void {
    if (revisions.length > 0)
      this.changes.history.set(id, distinct([...(this.changes.history.get(id) ?? []), ...revisions]));
  }

  /** Replaces the edges that a memory owns. Of two to one target, the later is kept. */
  link(source: number, edges: readonly Edge[]): void {
    if (edges.length === 0 && this.changes.added.has(source) && !this.changes.edges.has(source)) return;
    const byTarget = new Map(edges.map((edge) => [edge.target, { ...edge, weight: rounded(edge.weight) }]));
    byTarget.delete(source);
    this.changes.edges.set(source, [...byTarget.values()]);
  }

  setProject(name: string, project: Project | null): void {
    setOrDelete(name, project, this.changes.projects, this.loaded.catalog.projects);
  }

  setActivity(project: string, days: readonly string[] | null): void {
    setOrDelete(project, days, this.changes.activity, this.loaded.catalog.activity);
  }

  /** Adds to the days on which a project was used. */
  addActivity(project: string, days: readonly string[]): void {
    const known = this.loaded.catalog.activity.get(project) ?? [];
    if (days.some((day) => !known.includes(day))) this.setActivity(project, [...new Set([...known, ...days])].sort());
  }

  /** Notes that the space, and the project if there is one, was used on a day. Only such days count towards fading. */
  usedOn(day: string, project: string | null): void {
    this.addActivity(WHOLE_SPACE, [day]);
    if (project !== null && this.loaded.catalog.projects.has(project)) this.addActivity(project, [day]);
  }

  /** Null deletes the bookmark. */
  setBookmark(key: string, value: unknown): void {
    this.changes.bookmarks.set(key, value);
  }
}

/** Of two copies of a revision, the one that was replaced first. */
function distinct(revisions: readonly Revision[]): Revision[] {
  const latestFirst = revisions.toSorted((a, b) => b.replaced_at - a.replaced_at);
  return [...new Map(latestFirst.map((each) => [`${each.written_at} ${each.content}`, each])).values()];
}

function setOrDelete<T>(key: string, value: T | null, changes: Map<string, T | null>, held: Map<string, T>): void {
  changes.set(key, value);
  if (value === null) held.delete(key);
  else held.set(key, value);
}
