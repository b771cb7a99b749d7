import type { Profile } from "../core/profile.ts";
import type { LimitedTokenizer } from "./tokenizer.ts";

/** A model as it is handed to the runtime. */
export interface ModelFiles {
  /** The ONNX graph, or its path. */
  graph: Uint8Array<ArrayBuffer> | string;
  /** The files that the graph names as its external data. */
  weights: { path: string; data: Uint8Array }[];
}

/** How to feed a model and read its output. */
export interface ModelRecipe {
  files(): ModelFiles;
  tokenizer: LimitedTokenizer;
  /** How many cores one run may use. */
  threads: number;
  pooling: Profile["pooling"];
  /** What all of the model's unit vectors have in common. It is taken from each. */
  centre?(): Float32Array;
  /** For a graph that takes word vectors instead of token ids. */
  wordVectors?(ids: readonly number[]): Promise<Float32Array>;
}
