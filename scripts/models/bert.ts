import { WEIGHTS_FILE } from "../../models/built-in.ts";
import { packPieces } from "../../models/piece-table.ts";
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

/** Turns a BERT embedder or cross-encoder into the files that models/built-in.ts loads. The result is reproducible. */
export async function convertBert(model: PinnedModel): Promise<Outputs> {
  const config: EncoderConfig = JSON.parse(String(await download(model, "config.json")));
  const checkpoint = openSafetensors(await download(model, "model.safetensors"));
  const weights = new WeightFile(WEIGHTS_FILE);
  return {
    "cpu.onnx": bertGraph(config, checkpoint, weights, "integer"),
    "gpu.onnx": bertGraph(config, checkpoint, weights, "float"),
    [WEIGHTS_FILE]: weights.bytes(),
    "words.bin": wordTable(checkpoint.read("embeddings.word_embeddings.weight")),
    ...tokenizerFiles(String(await download(model, "tokenizer.json"))),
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
  const classifies = checkpoint.has("classifier.weight");
  const states = encoder(layers, config, { embeddings, names: NAMES, firstTokenOnly: classifies });
  if (!classifies) {
    return graph.encode(inputs, { name: "last_hidden_state", type: FLOAT, dims: inputs[0].dims }, states);
  }

  const firstToken = graph.op("Gather", [states, graph.ints([0], [])], { axis: 1 });
  const logits = layers.exactDense(graph.op("Tanh", [layers.exactDense(firstToken, "pooler.dense")]), "classifier");
  return graph.encode(inputs, { name: "logits", type: FLOAT, dims: ["batch", 1] }, logits);
}

/** Moves a Unigram vocabulary out of the JSON, into a table that needs no parsing. Only the special tokens stay. */
function tokenizerFiles(json: string): Outputs {
  const tokenizer = { ...JSON.parse(json), decoder: null };
  if (tokenizer.model.type !== "Unigram") return { "tokenizer.json": JSON.stringify(tokenizer) };
  const { vocab, unk_id } = tokenizer.model;
  const model = { ...tokenizer.model, vocab: vocab.slice(0, unk_id + 1) };
  // The library normalises with NFKC and never reads the character map.
  const normalizer = { ...tokenizer.normalizer, precompiled_charsmap: null };
  return { "tokenizer.json": JSON.stringify({ ...tokenizer, model, normalizer }), "pieces.bin": packPieces(vocab) };
}
