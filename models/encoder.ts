import {
  BertModel,
  env,
  LogLevel,
  type PreTrainedModel,
  type PretrainedConfig,
  Tensor,
} from "@huggingface/transformers";
import type { Backend } from "./protocol.ts";
import type { ModelRecipe } from "./recipe.ts";
import type { Tokens } from "./tokenizer.ts";

const PROVIDERS = { webgpu: "webgpu", native: "cpu", wasm: "wasm" } as const;

/** Tokens in one run, padding included. A CPU gains little once they outgrow its cache; a GPU wants many. */
const BATCH_TOKENS = { webgpu: 4096, native: 256, wasm: 256 };

/** The output to use where a graph has several: a finished vector if there is one, else the tokens' states. */
const OUTPUTS = ["sentence_embedding", "last_hidden_state", "token_embeddings"];

/** A transformer encoder, loaded and run by transformers.js. The thread's runtime must be installed before this is imported. */
export class Encoder {
  readonly #model: PreTrainedModel;
  readonly #recipe: ModelRecipe;
  readonly #batchTokens: number;
  readonly #centre: Float32Array | undefined;

  private constructor(model: PreTrainedModel, recipe: ModelRecipe, backend: Backend) {
    this.#model = model;
    this.#recipe = recipe;
    this.#batchTokens = BATCH_TOKENS[backend];
    this.#centre = recipe.centre?.();
  }

  static async load(recipe: ModelRecipe, backend: Backend): Promise<Encoder> {
    const { graph, weights } = recipe.files();
    serveOnly(graph);
    // Every encoder is run alike, so BERT's class serves for any graph.
    const model = await BertModel.from_pretrained("memory/encoder", {
      config: { model_type: "bert" } as PretrainedConfig,
      device: "auto",
      dtype: "fp32",
      session_options: {
        executionProviders: [PROVIDERS[backend]],
        externalData: weights,
        intraOpNumThreads: recipe.threads,
        // Threads that spin while they wait take the cores from everything else.
        extra: { session: { intra_op: { allow_spinning: "0" } } },
      },
    });
    serveOnly(undefined);
    return new Encoder(model, recipe, backend);
  }

  async embed(texts: readonly string[]): Promise<Float32Array[]> {
    const outputs = await this.#run(texts.map((text) => this.#recipe.tokenizer.encode(text)));
    const centre = this.#centre;
    return outputs
      .map(normalised)
      .map((vector) => (centre ? normalised(vector.map((value, at) => value - centre[at])) : vector));
  }

  async score(query: string, passages: readonly string[]): Promise<number[]> {
    const outputs = await this.#run(this.#recipe.tokenizer.encodePairs(query, passages));
    return outputs.map(([logit]) => logit);
  }

  /** One pooled output for each input, in order. */
  async #run(inputs: Tokens[]): Promise<Float32Array[]> {
    const pooled = new Map<Tokens, Float32Array>();
    for (const batch of batchesOf(inputs, this.#batchTokens)) {
      const outputs: Record<string, Tensor> = await this.#model(await this.#feed(batch));
      const output = outputs[OUTPUTS.find((name) => name in outputs) ?? Object.keys(outputs)[0]];
      for (const [row, input] of batch.entries()) {
        pooled.set(input, meanOfTokens(output, row, this.#recipe.pooling === "mean" ? input.ids.length : 1));
      }
    }
    return inputs.map((input) => pooled.get(input) as Float32Array);
  }

  /** Everything that an encoder may ask for. transformers.js passes on what the graph declares. */
  async #feed(batch: Tokens[]): Promise<Record<string, Tensor>> {
    const dims = [batch.length, batch[0].ids.length];
    const padded = (valuesOf: (input: Tokens) => number[]): number[] =>
      batch.flatMap((input) => [...valuesOf(input), ...new Array(dims[1] - input.ids.length).fill(0)]);
    const integers = (values: number[]): Tensor => new Tensor("int64", BigInt64Array.from(values, BigInt), dims);

    const ids = padded((input) => input.ids);
    const vectors = await this.#recipe.wordVectors?.(ids);
    return {
      attention_mask: integers(padded((input) => input.ids.map(() => 1))),
      token_type_ids: integers(padded((input) => input.types)),
      ...(vectors
        ? { inputs_embeds: new Tensor("float32", vectors, [...dims, vectors.length / ids.length]) }
        : { input_ids: integers(ids), position_ids: integers(padded((input) => [...input.ids.keys()])) }),
    };
  }
}

/** Leaves transformers.js no way to the network or the disk: the one file that it can find is this graph. */
function serveOnly(graph: Uint8Array<ArrayBuffer> | string | undefined): void {
  const match = async (key: string): Promise<Response | string | undefined> => {
    if (graph === undefined || !key.endsWith("model.onnx")) return undefined;
    return typeof graph === "string"
      ? graph
      : new Response(graph, { headers: { "content-length": `${graph.length}` } });
  };
  Object.assign(env, {
    allowRemoteModels: false,
    useFS: false,
    useFSCache: false,
    useWasmCache: false,
    useCustomCache: true,
    customCache: { match, put: async () => {} },
    // Its reports of a failed run would copy the text's tokens into the log.
    logLevel: LogLevel.NONE,
  });
}

/** Groups inputs of like length, longest first, since each batch is padded to its longest. */
function batchesOf(inputs: Tokens[], batchTokens: number): Tokens[][] {
  const waiting = inputs.toSorted((a, b) => b.ids.length - a.ids.length);
  const batches: Tokens[][] = [];
  while (waiting.length > 0)
    batches.push(waiting.splice(0, Math.max(1, Math.floor(batchTokens / waiting[0].ids.length))));
  return batches;
}

/** Averages the first `tokens` states of one row. An output with no token axis is already pooled. */
function meanOfTokens({ data, dims }: Tensor, row: number, tokens: number): Float32Array {
  const width = dims[dims.length - 1];
  const [length, count] = dims.length === 3 ? [dims[1], tokens] : [1, 1];
  const states = (data as Float32Array).subarray(row * length * width);
  const mean = new Float32Array(width);
  for (let token = 0; token < count; token++) {
    for (let at = 0; at < width; at++) mean[at] += states[token * width + at] / count;
  }
  return mean;
}

function normalised(vector: Float32Array): Float32Array {
  const length = Math.hypot(...vector);
  if (!Number.isFinite(length) || length === 0) throw new Error("the model gave a vector with no direction");
  return vector.map((value) => value / length);
}
