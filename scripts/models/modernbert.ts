/**
 * Turns a ModernBERT embedder into the files that models/built-in.ts loads. Unlike BERT it has rotary positions, a norm
 * before each block, a gated feed-forward block and no biases, and most of its layers attend only to nearby tokens.
 */
import { MAX_TOKENS, WEIGHTS_FILE } from "../../models/built-in.ts";
import { packVocabulary } from "../../models/vocabulary.ts";
import type { Outputs } from "../cached-step.ts";
import { download } from "./download.ts";
import { type Arithmetic, Layers, type Part } from "./layers.ts";
import { FLOAT, INT64, OnnxGraph, type Port, WeightFile } from "./onnx-graph.ts";
import type { PinnedModel } from "./pins.ts";
import { wordTable } from "./quantise.ts";
import { openSafetensors } from "./safetensors.ts";

/** The fields of config.json that shape the graph. */
interface Config {
  hidden_size: number;
  num_attention_heads: number;
  num_hidden_layers: number;
  norm_eps: number;
  global_attn_every_n_layers: number;
  local_attention: number;
  global_rope_theta: number;
  local_rope_theta: number;
}

/** What the global layers share, and what the local ones do. */
interface Reach {
  /** Added to the attention scores, as [batch, heads, tokens, tokens]. */
  bias: string;
  rotate(states: string): string;
}

/** No attention score survives this. */
const HIDDEN = -1e9;

export async function convertModernBert(model: PinnedModel): Promise<Outputs> {
  const config: Config = JSON.parse(String(await download(model, "config.json")));
  const checkpoint = openSafetensors(await download(model, "model.safetensors"));
  const tokenizer = JSON.parse(String(await download(model, "tokenizer.json")));
  const weights = new WeightFile(WEIGHTS_FILE);
  const graphOf = (arithmetic: Arithmetic): Uint8Array =>
    embedderGraph(new Layers(new OnnxGraph(weights), checkpoint, arithmetic), config);
  return {
    "cpu.onnx": graphOf("integer"),
    "gpu.onnx": graphOf("float"),
    [WEIGHTS_FILE]: weights.bytes(),
    "words.bin": wordTable(checkpoint.read("embeddings.tok_embeddings.weight")),
    "tokenizer.json": JSON.stringify({
      ...tokenizer,
      decoder: null,
      model: { ...tokenizer.model, vocab: {}, merges: [] },
    }),
    "vocabulary.bin": packVocabulary(tokenizer.model.vocab),
  };
}

/** Word vectors in, and the first token's state out. */
function embedderGraph(layers: Layers, config: Config): Uint8Array {
  const { graph } = layers;
  const { hidden_size: width, num_attention_heads: heads, num_hidden_layers: depth } = config;
  const norm = (state: string, name: string): string => layers.norm(state, name, config.norm_eps);
  const partsOf = (name: string, of: number): Part[] => Array.from({ length: of }, (_, part) => ({ name, part, of }));
  const first = (state: string, axis: number): string => graph.op("Gather", [state, graph.ints([0])], { axis });
  const { global, local } = reaches(graph, config);

  let state = norm("inputs_embeds", "embeddings.norm");
  for (let index = 0; index < depth; index++) {
    const layer = `layers.${index}`;
    const { bias, rotate } = index % config.global_attn_every_n_layers === 0 ? global : local;
    // Only the first token's state is read, so the last layer need not compute the others.
    const needed = (value: string, axis = 1): string => (index === depth - 1 ? first(value, axis) : value);

    const normed = index === 0 ? state : norm(state, `${layer}.attn_norm`);
    const [query, key, value] = layers.project(normed, partsOf(`${layer}.attn.Wqkv`, 3));
    const attended = graph.op(
      "MultiHeadAttention",
      [rotate(needed(query)), rotate(key), value, "", "", needed(bias, 2)],
      { num_heads: heads },
    );
    state = graph.op("Add", [needed(state), layers.project(attended, [`${layer}.attn.Wo`])[0]]);

    const [inner, gate] = layers.project(norm(state, `${layer}.mlp_norm`), partsOf(`${layer}.mlp.Wi`, 2));
    const gated = graph.op("Mul", [graph.op("Mul", [inner, graph.op("Sigmoid", [inner])]), gate]);
    state = graph.op("Add", [state, layers.project(gated, [`${layer}.mlp.Wo`])[0]]);
  }

  const inputs: Port[] = [
    { name: "inputs_embeds", type: FLOAT, dims: ["batch", "tokens", width] },
    { name: "attention_mask", type: INT64, dims: ["batch", "tokens"] },
  ];
  return graph.encode(
    inputs,
    { name: "sentence_embedding", type: FLOAT, dims: ["batch", 1, width] },
    norm(state, "final_norm"),
  );
}

function reaches(graph: OnnxGraph, config: Config): { global: Reach; local: Reach } {
  const { hidden_size: width, num_attention_heads: heads } = config;
  const length = graph.op("Shape", ["attention_mask"], { start: 1 });
  const padding = graph.op("Sub", [graph.float(1), graph.op("Cast", ["attention_mask"], { to: FLOAT })]);
  const positions = graph.op("Slice", [
    graph.constant(
      FLOAT,
      [MAX_TOKENS],
      Float32Array.from({ length: MAX_TOKENS }, (_, at) => at),
    ),
    graph.ints([0]),
    length,
  ]);
  const distances = graph.op("Abs", [
    graph.op("Sub", [graph.op("Unsqueeze", [positions, graph.ints([1])]), positions]),
  ]);

  function reach(name: string, farthest: number, theta: number): Reach {
    const tooFar = graph.op("Relu", [graph.op("Sub", [distances, graph.float(farthest)])]);
    const hidden = graph.op("Add", [graph.op("Unsqueeze", [padding, graph.ints([1, 2])]), tooFar]);
    const bias = graph.op("Expand", [graph.op("Mul", [hidden, graph.float(HIDDEN)]), graph.ints([1, heads, 1, 1])]);

    const half = width / heads / 2;
    const angles = Array.from(
      { length: MAX_TOKENS * half },
      (_, at) => Math.floor(at / half) * theta ** (-(at % half) / half),
    );
    const tables = [Math.cos, Math.sin].map((of) =>
      graph.weight(`${name}.${of.name}`, FLOAT, [MAX_TOKENS, half], Float32Array.from(angles, of)),
    );
    return {
      bias,
      rotate: (states) => graph.op("RotaryEmbedding", [states, graph.ints([0]), ...tables], { num_heads: heads }),
    };
  }
  return {
    global: reach("global", MAX_TOKENS, config.global_rope_theta),
    local: reach("local", config.local_attention / 2, config.local_rope_theta),
  };
}
