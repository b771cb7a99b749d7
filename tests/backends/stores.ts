import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { INITIAL } from "../../core/model/memory.ts";
import { openDatabase, openStore } from "../../daemon/backends.ts";
import { readSettings } from "../../home/settings.ts";
import { freshDatabase } from "../support/services.ts";

export const STAMP = { model: "three-wide", width: 3 };

/** A new database with its store: on the server, or embedded. */
export async function newStore(kind: "PGlite" | "PostgreSQL") {
  const home = mkdtempSync(join(tmpdir(), "memory-test-"));
  const server = kind === "PostgreSQL" ? await freshDatabase() : undefined;
  const settings = await readSettings({ database_url: server?.url }, { MEMORY_HOME: home });
  const database = await openDatabase(settings, () => {});
  await database.created?.finish();
  async function dispose() {
    await database.close();
    await server?.dispose();
    rmSync(home, { recursive: true, force: true });
  }
  return { settings, database, store: openStore(database, STAMP), dispose, [Symbol.asyncDispose]: dispose };
}

export const newSpace = () => `user:${crypto.randomUUID()}`;

export function memoryOf(space, id, fields = {}) {
  return {
    ...INITIAL,
    id,
    space,
    uid: `uid-${id}`,
    content: `Memory number ${id}`,
    kind: "note",
    category: "fact",
    importance: 0.7,
    user_id: "tester",
    agent_id: "user",
    visibility: "shared",
    project: null,
    context_paths: [],
    origin: "person",
    approved: false,
    thread: null,
    speaker: null,
    ref: null,
    created_at: 1_767_268_800_123,
    updated_at: 1_767_268_800_123,
    valid_to: null,
    last_accessed_at: 1_767_268_800_456,
    recall_count: 0.3,
    pinned: false,
    state: "active",
    superseded_by: null,
    ...fields,
  };
}

/** Changes in which each named part holds the given entries. */
export function changesOf(given = {}) {
  const maps = [
    "memories",
    "usage",
    "vectors",
    "history",
    "edges",
    "projects",
    "activity",
    "tombstones",
    "optOuts",
    "bookmarks",
  ];
  return {
    ...Object.fromEntries(maps.map((part) => [part, new Map(given[part])])),
    added: new Set(given.added),
    removed: new Set(given.removed),
  };
}

export function adding(space, ids) {
  return {
    added: ids,
    memories: ids.map((id) => [id, memoryOf(space, id)]),
    vectors: ids.map((id) => [id, [Float32Array.of(id, 0.1, -1e-7)]]),
  };
}

/** Makes one commit, and returns its position. */
export function commit(store, space, given, receipt?) {
  return store.exclusively(space, async ({ position, nextId }) => {
    const head = { position: position + 1, nextId: Math.max(nextId, ...(given.added ?? []).map((id) => id + 1)) };
    await store.commit(space, { changes: changesOf(given), head, model: STAMP.model, receipt });
    return head.position;
  });
}

export const edge = (source, target, weight = 0.5, kind = "similar") => ({ source, target, kind, weight });

/** Replaces the edges that the sources own, and tells the graph as a space does. */
export async function relink(store, space, graph, sources, edges) {
  await commit(store, space, { edges: sources.map((id) => [id, edges.filter(({ source }) => source === id)]) });
  graph?.relinked(sources, edges);
}
