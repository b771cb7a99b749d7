import type { Layers } from "./layers.ts";
import { FLOAT, INT32 } from "./onnx-graph.ts";

/** The fields of a model's config.json that shape its graph. */
export interface EncoderConfig {
  hidden_size: number;
  num_attention_heads: number;
  num_hidden_layers: number;
  layer_norm_eps: number;
}

/** What a checkpoint calls the parts of an attention block. */
export interface AttentionNames {
  projections: [query: string, key: string, value: string];
  output: string;
  norm: string;
}

export interface EncoderInput {
  embeddings: string;
  names: AttentionNames;
  /** Added to the attention scores, by a model that has relative positions. For integer arithmetic only. */
  attentionBias?: string;
  /** A classifier reads only the first token's state, so the last layer need not compute the others. */
  firstTokenOnly?: boolean;
}

/** The stack of attention and feed-forward blocks that BERT and its kin share. */
export function encoder(layers: Layers, config: EncoderConfig, input: EncoderInput): string {
  const { graph } = layers;
  const { embeddings, names, firstTokenOnly = false } = input;
  const { num_attention_heads: heads, num_hidden_layers: depth, layer_norm_eps: epsilon } = config;

  /** The mask and the bias. WebGPU's attention takes no mask, so there padding gets a bias that no score survives. */
  function hidePadding(asking: string): [string, string] {
    if (layers.arithmetic === "integer")
      return [graph.op("Cast", ["attention_mask"], { to: INT32 }), input.attentionBias ?? ""];
    const padding = graph.op("Sub", [graph.op("Cast", ["attention_mask"], { to: FLOAT }), graph.float(1)]);
    const bias = graph.op("Unsqueeze", [graph.op("Mul", [padding, graph.float(1e9)]), graph.ints([1, 2])]);
    const rows = graph.op("Shape", [asking], { start: 1, end: 2 });
    return [
      "",
      graph.op("Expand", [bias, graph.op("Concat", [graph.ints([1, heads]), rows, graph.ints([1])], { axis: 0 })]),
    ];
  }

  function attend(asking: string, state: string, layer: string): string {
    const parts = names.projections.map((name) => `${layer}.${name}`);
    const projected =
      asking === state
        ? layers.project(state, parts)
        : [...layers.project(asking, parts.slice(0, 1)), ...layers.project(state, parts.slice(1))];
    const bias = graph.op(
      "Concat",
      parts.map((name) => layers.parameter(`${name}.bias`)),
      { axis: 0 },
    );
    return graph.op("MultiHeadAttention", [...projected, bias, ...hidePadding(asking)], { num_heads: heads });
  }

  /** ONNX Runtime's fused operator for this is three times as slow. */
  function addAndNorm(state: string, update: string, dense: string, norm: string): string {
    return layers.norm(graph.op("Add", [layers.dense(update, dense), state]), norm, epsilon);
  }

  let state = layers.norm(embeddings, "embeddings.LayerNorm", epsilon);
  for (let index = 0; index < depth; index++) {
    const layer = `encoder.layer.${index}`;
    const isNarrowed = firstTokenOnly && index === depth - 1;
    const asking = isNarrowed ? graph.op("Gather", [state, graph.ints([0])], { axis: 1 }) : state;
    state = addAndNorm(asking, attend(asking, state, layer), `${layer}.${names.output}`, `${layer}.${names.norm}`);
    const widen = `${layer}.intermediate.dense`;
    const inner = graph.op("BiasGelu", [layers.project(state, [widen])[0], layers.parameter(`${widen}.bias`)]);
    state = addAndNorm(state, inner, `${layer}.output.dense`, `${layer}.output.LayerNorm`);
  }
  return state;
}
