import { INITIAL, type Memory } from "../../core/model/memory.ts";

export const NOW = Date.UTC(2026, 5, 1, 9);

export function memoryOf(id: number, content: string, fields: Partial<Memory> = {}): Memory {
  return {
    ...INITIAL,
    id,
    uid: `uid-${id}`,
    content,
    kind: "note",
    category: "fact",
    importance: 0.5,
    space: "user:ada",
    user_id: "ada",
    agent_id: "user",
    visibility: "shared",
    project: null,
    context_paths: [],
    origin: "agent",
    approved: false,
    thread: null,
    speaker: null,
    ref: null,
    created_at: NOW,
    updated_at: NOW,
    valid_to: null,
    last_accessed_at: NOW,
    recall_count: 0,
    pinned: false,
    state: "active",
    superseded_by: null,
    ...fields,
  };
}

/** Unit vectors, the same for the same seed. */
export function randomVectors(count: number, width: number, seed: number): Float32Array[] {
  let state = seed;
  const next = () => {
    state = (Math.imul(state, 1664525) + 1013904223) | 0;
    return state / 2 ** 31;
  };
  return Array.from({ length: count }, () => {
    const vector = Float32Array.from({ length: width }, next);
    const length = Math.hypot(...vector);
    return vector.map((value) => value / length);
  });
}
