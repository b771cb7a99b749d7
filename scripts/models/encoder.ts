import type { Layers } from "./layers.ts";
import { FLOAT } from "./onnx-graph.ts";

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

/** What to add to attention scores so that padding gets none. */
export function paddingBias({ graph }: Layers): string {
  const padding = graph.op("Sub", [graph.op("Cast", ["attention_mask"], { to: FLOAT }), graph.float(1)]);
  return graph.op("Unsqueeze", [graph.op("Mul", [padding, graph.float(1e9)]), graph.ints([1, 2])]);
}

/** The stack of attention and feed-forward blocks that BERT and its kin share. */
export function encoder(
  layers: Layers,
  config: EncoderConfig,
  { embeddings, attentionBias, names }: { embeddings: string; attentionBias: string; names: AttentionNames },
): string {
  const { graph } = layers;
  const { hidden_size: width, num_attention_heads: heads, layer_norm_eps: epsilon } = config;

  function attend(input: string, layer: string): string {
    const projections = names.projections.map((name) => `${layer}.${name}`);
    const [query, key, value] = layers.project(input, projections).map((product, at) => {
      const biased = graph.op("Add", [product, layers.parameter(`${projections[at]}.bias`)]);
      const byHead = graph.op("Reshape", [biased, graph.ints([0, 0, heads, width / heads])]);
      return graph.op("Transpose", [byHead], { perm: at === 1 ? [0, 2, 3, 1] : [0, 2, 1, 3] });
    });
    const scores = graph.op("Mul", [graph.op("MatMul", [query, key]), graph.float((width / heads) ** -0.5)]);
    const mixed = graph.op("MatMul", [graph.op("Softmax", [graph.op("Add", [scores, attentionBias])]), value]);
    return graph.op("Reshape", [graph.op("Transpose", [mixed], { perm: [0, 2, 1, 3] }), graph.ints([0, 0, width])]);
  }

  let state = layers.norm(embeddings, "embeddings.LayerNorm", epsilon);
  for (let index = 0; index < config.num_hidden_layers; index++) {
    const layer = `encoder.layer.${index}`;
    const attended = layers.dense(attend(state, layer), `${layer}.${names.output}`);
    state = layers.norm(graph.op("Add", [attended, state]), `${layer}.${names.norm}`, epsilon);
    const inner = graph.op("Gelu", [layers.dense(state, `${layer}.intermediate.dense`)]);
    const outer = layers.dense(inner, `${layer}.output.dense`);
    state = layers.norm(graph.op("Add", [outer, state]), `${layer}.output.LayerNorm`, epsilon);
  }
  return state;
}
