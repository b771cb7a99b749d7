import { WEIGHTS_FILE } from "../../models/built-in.ts";
import type { Outputs } from "../cached-step.ts";
import { download } from "./download.ts";
import { type AttentionNames, type EncoderConfig, encoder } from "./encoder.ts";
import { type Arithmetic, Layers } from "./layers.ts";
import { FLOAT, INT64, OnnxGraph, type Port, WeightFile } from "./onnx-graph.ts";
import type { PinnedModel } from "./pins.ts";
import { wordTable } from "./quantise.ts";
import { type Checkpoint, openSafetensors } from "./safetensors.ts";

const NAMES: AttentionNames = {
  projections: ["attention.self.query", "attention.self.key", "attention.self.value"],
  output: "attention.output.dense",
  norm: "attention.output.LayerNorm",
};

/** Turns a BERT cross-encoder into the files that models/built-in.ts loads. The result is reproducible. */
export async function convertBert(model: PinnedModel): Promise<Outputs> {
  const config: EncoderConfig = JSON.parse(String(await download(model, "config.json")));
  const checkpoint = openSafetensors(await download(model, "model.safetensors"));
  const weights = new WeightFile(WEIGHTS_FILE);
  return {
    "cpu.onnx": bertGraph(config, checkpoint, weights, "integer"),
    "gpu.onnx": bertGraph(config, checkpoint, weights, "float"),
    [WEIGHTS_FILE]: weights.bytes(),
    "words.bin": wordTable(checkpoint.read("embeddings.word_embeddings.weight")),
    "tokenizer.json": JSON.stringify({ ...JSON.parse(String(await download(model, "tokenizer.json"))), decoder: null }),
  };
}

/** The graph takes word vectors, not token ids: the word table is most of the model, and a text needs few of its rows. */
function bertGraph(
  config: EncoderConfig,
  checkpoint: Checkpoint,
  weights: WeightFile,
  arithmetic: Arithmetic,
): Uint8Array {
  const graph = new OnnxGraph(weights);
  const layers = new Layers(graph, checkpoint, arithmetic);
  const perToken = ["batch", "tokens"];
  const inputs: Port[] = [
    { name: "inputs_embeds", type: FLOAT, dims: [...perToken, config.hidden_size] },
    { name: "attention_mask", type: INT64, dims: perToken },
    { name: "token_type_ids", type: INT64, dims: perToken },
  ];

  const length = graph.op("Shape", ["attention_mask"], { start: 1 });
  const positions = graph.op("Slice", [
    layers.parameter("embeddings.position_embeddings.weight"),
    graph.ints([0]),
    length,
  ]);
  const types = graph.op("Gather", [layers.parameter("embeddings.token_type_embeddings.weight"), "token_type_ids"]);
  const embeddings = graph.op("Add", [graph.op("Add", ["inputs_embeds", types]), positions]);
  const states = encoder(layers, config, { embeddings, names: NAMES, firstTokenOnly: true });
  const firstToken = graph.op("Gather", [states, graph.ints([0], [])], { axis: 1 });
  const logits = layers.exactDense(graph.op("Tanh", [layers.exactDense(firstToken, "pooler.dense")]), "classifier");
  return graph.encode(inputs, { name: "logits", type: FLOAT, dims: ["batch", 1] }, logits);
}
