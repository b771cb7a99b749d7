import type { ErrorCode } from "../core/errors.ts";

export type Backend = "webgpu" | "native" | "wasm";

export interface ModelLocations {
  /** Where native libraries may be unpacked. */
  runtimeFolder: string;
  modelDir?: string;
}

/** What an inference thread is started with. */
export interface WorkerSetup extends ModelLocations {
  backend: Backend;
  /** A thread for bulk work, which gives way to the others. */
  background: boolean;
}

/** What an inference thread does on request, one call at a time. */
export interface Inference {
  /** Loads the embedder, and returns the width of its vectors. */
  load(): Promise<number>;
  embed(texts: readonly string[]): Promise<Float32Array[]>;
  score(query: string, passages: readonly string[]): Promise<number[]>;
}

export type Method = keyof Inference;

export interface Call<M extends Method = Method> {
  method: M;
  args: Parameters<Inference[M]>;
}

export type Reply = { result: unknown } | { error: { code: ErrorCode; message: string } };
