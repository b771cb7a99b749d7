/** The search index as one file, which loads far faster than the index is rebuilt from the store. It is only a cache. */
import { isDeepStrictEqual } from "node:util";
import type { Memory } from "../model/memory.ts";
import type { SavedKeywords } from "./keyword-index.ts";
import type { SavedThreads } from "./thread-index.ts";
import type { SavedVectors } from "./vector-index.ts";

/** Raise it when the layout, the terms or the passages change: older files are then rebuilt from the store. */
const VERSION = 3;
const HEADER_BYTES = 12;

export interface SavedIndex {
  /** By slot; null where one was removed. */
  readonly memories: (Memory | null)[];
  readonly keywords: SavedKeywords;
  readonly threads: SavedThreads;
  readonly vectors: SavedVectors;
  readonly matrix: Uint8Array;
}

/** The version and two lengths, then everything but the matrix as JSON, then the matrix. */
export function encodeIndex({ matrix, memories, ...rest }: SavedIndex): Uint8Array {
  const json = new TextEncoder().encode(JSON.stringify({ ...rest, memories: toChanges(memories) }));
  const bytes = new Uint8Array(HEADER_BYTES + json.length + matrix.length);
  new Uint32Array(bytes.buffer, 0, 3).set([VERSION, json.length, matrix.length]);
  bytes.set(json, HEADER_BYTES);
  bytes.set(matrix, HEADER_BYTES + json.length);
  return bytes;
}

/** Throws for a file that is cut off or of another version. */
export function decodeIndex(bytes: Uint8Array): SavedIndex {
  const header = new Uint8Array(HEADER_BYTES);
  header.set(bytes.subarray(0, HEADER_BYTES));
  const [version, jsonBytes, matrixBytes] = new Uint32Array(header.buffer);
  if (version !== VERSION || bytes.length !== HEADER_BYTES + jsonBytes + matrixBytes) {
    throw new RangeError("The cached index is cut off or of another version.");
  }
  const json = new TextDecoder().decode(bytes.subarray(HEADER_BYTES, HEADER_BYTES + jsonBytes));
  const saved = JSON.parse(json);
  return { ...saved, memories: fromChanges(saved.memories), matrix: bytes.subarray(HEADER_BYTES + jsonBytes) };
}

type Change = Partial<Memory> | null;

/** Most fields are the same as in the memory before, and leaving them out halves the time to read the file. */
function toChanges(memories: readonly (Memory | null)[]): Change[] {
  let previous: Partial<Memory> = {};
  return memories.map((memory) => {
    if (!memory) return null;
    const change: Record<string, unknown> = {};
    for (const field of Object.keys(memory) as (keyof Memory)[]) {
      if (memory[field] !== previous[field]) change[field] = memory[field];
    }
    if (memory.context_paths.length === 0 && previous.context_paths?.length === 0) change.context_paths = undefined;
    if (isDeepStrictEqual(memory.stamps, previous.stamps)) change.stamps = undefined;
    previous = memory;
    return change;
  });
}

function fromChanges(changes: readonly Change[]): (Memory | null)[] {
  let previous = {} as Memory;
  return changes.map((change) => {
    if (change) previous = Object.assign({ ...previous }, change);
    return change && previous;
  });
}
