import { fileURLToPath } from "node:url";

const fromRoot = (path: string): string => fileURLToPath(new URL(`../${path}`, import.meta.url));
const packaged = (entry: string, file: string): string => fileURLToPath(new URL(file, import.meta.resolve(entry)));
const prepared = (name: string): string => fromRoot(`.cache/assets/${name}`);

/**
 * Every file that the executable carries, and where it lies when running from source.
 * A `prepared` script, such as web/main.js, is bundled for the browser from the TypeScript file of that name.
 * The build embeds them all and swaps this module for one that holds their embedded paths.
 */
export const ASSET_FILES = {
  "pglite.wasm": packaged("@electric-sql/pglite", "pglite.wasm"),
  "pglite.data": packaged("@electric-sql/pglite", "pglite.data"),
  "vector.tar.gz": packaged("@electric-sql/pglite-pgvector", "vector.tar.gz"),
  "pgdata.tar.gz": prepared("pgdata.tar.gz"),
  "kernel.wasm": prepared("kernel.wasm"),
  "kernel-scalar.wasm": prepared("kernel-scalar.wasm"),
  "onnxruntime.wasm": packaged("onnxruntime-web", "ort-wasm-simd-threaded.wasm"),
  "onnxruntime.mjs": packaged("onnxruntime-web", "ort-wasm-simd-threaded.mjs"),
  "embedder/cpu.onnx": prepared("embedder/cpu.onnx"),
  "embedder/gpu.onnx": prepared("embedder/gpu.onnx"),
  "embedder/weights.bin": prepared("embedder/weights.bin"),
  "embedder/words.bin": prepared("embedder/words.bin"),
  "embedder/tokenizer.json": prepared("embedder/tokenizer.json"),
  "embedder/vocabulary.bin": prepared("embedder/vocabulary.bin"),
  "embedder/centre.bin": prepared("embedder/centre.bin"),
  "reranker/cpu.onnx": prepared("reranker/cpu.onnx"),
  "reranker/gpu.onnx": prepared("reranker/gpu.onnx"),
  "reranker/weights.bin": prepared("reranker/weights.bin"),
  "reranker/words.bin": prepared("reranker/words.bin"),
  "reranker/tokenizer.json": prepared("reranker/tokenizer.json"),
  "web/index.html": fromRoot("web/index.html"),
  "web/icon.svg": fromRoot("web/icon.svg"),
  "web/main.js": prepared("web/main.js"),
  "web/styles/base.css": fromRoot("web/styles/base.css"),
  "web/styles/frame.css": fromRoot("web/styles/frame.css"),
  "web/styles/memories.css": fromRoot("web/styles/memories.css"),
  "web/styles/sessions.css": fromRoot("web/styles/sessions.css"),
  "web/styles/text.css": fromRoot("web/styles/text.css"),
  "web/styles/charts.css": fromRoot("web/styles/charts.css"),
};

export type AssetName = keyof typeof ASSET_FILES;

/** The native ONNX Runtime of the executable's target. From source it is loaded from its package instead. */
export interface NativeRuntime {
  /** Differs between builds of the runtime. */
  id: string;
  files: { name: string; path: string; size: number }[];
}

export const NATIVE_RUNTIME: NativeRuntime | undefined = undefined;

export const IS_COMPILED: boolean = false;
