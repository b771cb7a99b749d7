import type { Outputs } from "../cached-step.ts";
import { download } from "./download.ts";
import { type AttentionNames, type EncoderConfig, encoder } from "./encoder.ts";
import { Layers } from "./layers.ts";
import { FLOAT, INT8, INT32, INT64, OnnxGraph, WeightFile } from "./onnx-graph.ts";
import type { PinnedModel } from "./pins.ts";
import { quantise } from "./quantise.ts";
import { openSafetensors } from "./safetensors.ts";

const NAMES: AttentionNames = {
  projections: ["attention.attn.q", "attention.attn.k", "attention.attn.v"],
  output: "attention.attn.o",
  norm: "attention.LayerNorm",
};
const MAX_TOKENS = 384;
/** Positions are counted from after the padding token's id. */
const FIRST_POSITION = 2;

/** Turns an MPNet embedder into a folder like the hub's ONNX exports: token ids in, and no token types. */
export async function convertMpnet(model: PinnedModel): Promise<Outputs> {
  const configFile = await download(model, "config.json");
  const config: EncoderConfig = JSON.parse(String(configFile));
  const checkpoint = openSafetensors(await download(model, "model.safetensors"));
  const weights = new WeightFile("model.onnx_data");
  const graph = new OnnxGraph(weights);
  const layers = new Layers(graph, checkpoint, "integer");

  const { values, scales, rows, columns } = quantise(checkpoint.read("embeddings.word_embeddings.weight"), 127);
  const lookUp = (table: string): string => graph.op("Gather", [table, "input_ids"]);
  const rounded = graph.op("Cast", [lookUp(graph.weight("words", INT8, [rows, columns], values))], { to: FLOAT });
  const words = graph.op("Mul", [rounded, lookUp(graph.weight("words.scales", FLOAT, [rows, 1], scales))]);

  const length = graph.op("Shape", ["input_ids"], { start: 1 });
  const start = graph.ints([FIRST_POSITION]);
  const table = layers.parameter("embeddings.position_embeddings.weight");
  const embeddings = graph.op("Add", [words, graph.op("Slice", [table, start, graph.op("Add", [start, length])])]);
  const states = encoder(layers, config, { embeddings, names: NAMES, attentionBias: distanceBias(layers, length) });

  const dims = ["batch", "tokens"];
  const inputs = ["input_ids", "attention_mask"].map((name) => ({ name, type: INT64, dims }));
  return {
    "model.onnx": graph.encode(inputs, { name: "last_hidden_state", type: FLOAT, dims: [...dims, columns] }, states),
    [weights.name]: weights.bytes(),
    "config.json": configFile,
    "tokenizer.json": await download(model, "tokenizer.json"),
    "sentence_bert_config.json": JSON.stringify({ max_seq_length: MAX_TOKENS }),
  };
}

/** Each head's learnt bias for the distance between two tokens, as [1, heads, tokens, tokens]. */
function distanceBias(layers: Layers, length: string): string {
  const { graph } = layers;
  const all = Int32Array.from({ length: MAX_TOKENS ** 2 }, (_, at) =>
    bucketOf(Math.floor(at / MAX_TOKENS) - (at % MAX_TOKENS)),
  );
  const square = graph.op("Concat", [length, length], { axis: 0 });
  const buckets = graph.op("Slice", [
    graph.weight("buckets", INT32, [MAX_TOKENS, MAX_TOKENS], all),
    graph.ints([0, 0]),
    square,
  ]);
  const bias = graph.op("Gather", [layers.parameter("encoder.relative_attention_bias.weight"), buckets]);
  return graph.op("Unsqueeze", [graph.op("Transpose", [bias], { perm: [2, 0, 1] }), graph.ints([0])]);
}

/** Sixteen buckets each way: one for each distance below 8, then two for each doubling. */
function bucketOf(tokensBack: number): number {
  const distance = Math.abs(tokensBack);
  const bucket = distance < 8 ? distance : Math.min(15, 8 + Math.floor(2 * Math.log2(distance / 8)));
  return tokensBack < 0 ? 16 + bucket : bucket;
}
