import type { Memory } from "../memory.ts";
import type { SavedKeywords } from "./keyword-index.ts";
import type { SavedThreads } from "./thread-index.ts";
import type { SavedVectors } from "./vector-index.ts";

/** Raise it when the layout, the terms or the passages change: older files are then rebuilt from the store. */
const VERSION = 1;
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
export function encodeIndex({ matrix, ...rest }: SavedIndex): Uint8Array {
  const json = new TextEncoder().encode(JSON.stringify(rest));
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
  return { ...JSON.parse(json), matrix: bytes.subarray(HEADER_BYTES + jsonBytes) };
}
