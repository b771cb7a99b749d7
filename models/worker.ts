/** The entry point of an inference thread. It serves one back end for life, as transformers.js binds its runtime once. */
import { parentPort, workerData } from "node:worker_threads";
import { describeError } from "../core/errors.ts";
import { installNativeRuntime, installWasmRuntime } from "../platform/onnx-runtime.ts";
import { lowerThreadPriority } from "../platform/worker.ts";
import { builtInRecipe } from "./built-in.ts";
import type { Encoder } from "./encoder.ts";
import type { Call, Inference, Reply, WorkerSetup } from "./protocol.ts";
import type { ModelRecipe } from "./recipe.ts";

const { runtimeFolder, backend, modelDir, background }: WorkerSetup = workerData;
let embedder: Encoder;
let reranker: Encoder | undefined;

const inference: Inference = {
  async load() {
    if (background) lowerThreadPriority();
    await (backend === "wasm" ? installWasmRuntime() : installNativeRuntime(runtimeFolder));
    embedder = await loadEncoder(
      modelDir
        ? (await import("./model-folder.ts")).folderRecipe(modelDir, backend)
        : builtInRecipe("embedder", backend),
    );
    const [vector] = await embedder.embed(["ready"]);
    return vector.length;
  },
  embed: (texts) => embedder.embed(texts),
  async score(query, passages) {
    reranker ??= await loadEncoder(builtInRecipe("reranker", backend));
    return reranker.score(query, passages);
  },
};

async function loadEncoder(recipe: ModelRecipe): Promise<Encoder> {
  const { Encoder } = await import("./encoder.ts");
  return Encoder.load(recipe, backend);
}

async function answer({ method, args }: Call): Promise<Reply> {
  try {
    return { result: await Reflect.apply(inference[method], inference, args) };
  } catch (error) {
    return { error: describeError(error) };
  }
}

parentPort?.on("message", async (call: Call) => parentPort?.postMessage(await answer(call)));
