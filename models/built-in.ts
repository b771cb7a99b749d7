import { availableParallelism } from "node:os";
import { readAsset } from "../platform/assets.ts";
import { BUILT_IN_EMBEDDER } from "./identity.ts";
import type { Backend } from "./protocol.ts";
import type { ModelRecipe } from "./recipe.ts";
import { LimitedTokenizer } from "./tokenizer.ts";
import { wordVectors } from "./word-table.ts";

export const WEIGHTS_FILE = "weights.bin";
export const MAX_TOKENS = 512;

/** A query is too short to gain from a second thread, and bulk work has a helper for each core. Reranking does gain. */
const MODELS = {
  embedder: { width: BUILT_IN_EMBEDDER.width, threads: 1, vocabulary: "embedder/vocabulary.bin" },
  reranker: { width: 384, threads: 4, vocabulary: undefined },
} as const;

/** One of the models inside the executable. Nothing of it is written to disk. */
export function builtInRecipe(name: keyof typeof MODELS, backend: Backend): ModelRecipe {
  const { width, threads, vocabulary } = MODELS[name];
  const definition = JSON.parse(new TextDecoder().decode(readAsset(`${name}/tokenizer.json`)));
  return {
    files: () => ({
      graph: readAsset(backend === "webgpu" ? `${name}/gpu.onnx` : `${name}/cpu.onnx`),
      weights: [{ path: WEIGHTS_FILE, data: readAsset(`${name}/${WEIGHTS_FILE}`) }],
    }),
    tokenizer: new LimitedTokenizer(definition, MAX_TOKENS, vocabulary && readAsset(vocabulary)),
    threads: Math.min(threads, availableParallelism()),
    pooling: BUILT_IN_EMBEDDER.profile.pooling,
    centre:
      name === "embedder" ? () => new Float32Array(new Uint8Array(readAsset("embedder/centre.bin")).buffer) : undefined,
    wordVectors: (ids) => wordVectors(`${name}/words.bin`, width, ids),
  };
}
