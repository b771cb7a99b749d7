import { FLOAT, INT8, type OnnxGraph, UINT8 } from "./onnx-graph.ts";
import { quantise, transposed } from "./quantise.ts";
import type { Checkpoint } from "./safetensors.ts";

/** A CPU multiplies integers fastest. WebGPU has no such kernel, so it widens the same weights to floats as it loads. */
export type Arithmetic = "integer" | "float";

/** One of several equal layers that a checkpoint holds as one, such as the query, key and value. */
export interface Part {
  name: string;
  part: number;
  of: number;
}

/** Eight-bit weights can saturate the 16-bit sums of an x86 CPU that lacks VNNI. Seven-bit ones cannot. */
const WEIGHT_LIMIT = 63;

/** The layers of a transformer encoder, made from a checkpoint's tensors by name. */
export class Layers {
  readonly graph: OnnxGraph;
  readonly #checkpoint: Checkpoint;
  readonly arithmetic: Arithmetic;

  constructor(graph: OnnxGraph, checkpoint: Checkpoint, arithmetic: Arithmetic) {
    this.graph = graph;
    this.#checkpoint = checkpoint;
    this.arithmetic = arithmetic;
  }

  parameter(name: string): string {
    const { data, shape } = this.#checkpoint.read(name);
    return this.graph.weight(name, FLOAT, shape, data);
  }

  /** Multiplies `input` by each named layer's weights, leaving its bias for the next operator to add. */
  project(input: string, names: (string | Part)[]): string[] {
    const { graph } = this;
    const layers = names.map((name) =>
      this.#quantisedWeights(typeof name === "string" ? { name, part: 0, of: 1 } : name),
    );
    if (this.arithmetic === "float") {
      return layers.map(({ values, scales }) =>
        graph.op("MatMul", [input, graph.op("Mul", [graph.op("Cast", [values], { to: FLOAT }), scales])]),
      );
    }
    // Each token is scaled by its own peak, so that a text's result does not depend on its batch.
    const peak = graph.op("Max", [
      graph.op("ReduceMax", [graph.op("Abs", [input]), graph.ints([-1])]),
      graph.float(1e-12),
    ]);
    const step = graph.float(1 / 127);
    const zero = graph.constant(UINT8, [], Uint8Array.of(128));
    const bytes = graph.op("QuantizeLinear", [graph.op("Div", [input, peak]), step, zero]);
    return layers.map(({ values, scales }) =>
      graph.op("Mul", [graph.op("MatMulIntegerToFloat", [bytes, values, step, scales, zero]), peak]),
    );
  }

  dense(input: string, name: string): string {
    return this.graph.op("Add", [this.project(input, [name])[0], this.parameter(`${name}.bias`)]);
  }

  /** A dense layer at full precision. */
  exactDense(input: string, name: string): string {
    return this.graph.op("Gemm", [input, this.parameter(`${name}.weight`), this.parameter(`${name}.bias`)], {
      transB: 1,
    });
  }

  norm(input: string, name: string, epsilon: number): string {
    const parameters = [`${name}.weight`, `${name}.bias`]
      .filter(this.#checkpoint.has)
      .map((each) => this.parameter(each));
    return this.graph.op("LayerNormalization", [input, ...parameters], { epsilon });
  }

  #quantisedWeights({ name, part, of }: Part): { values: string; scales: string } {
    const { data, shape } = this.#checkpoint.read(`${name}.weight`);
    const size = data.length / of;
    const weights = quantise(
      { data: data.subarray(part * size, (part + 1) * size), shape: [shape[0] / of, shape[1]] },
      WEIGHT_LIMIT,
    );
    return {
      values: this.graph.weight(`${name}.${part}.values`, INT8, [weights.columns, weights.rows], transposed(weights)),
      scales: this.graph.weight(`${name}.${part}.scales`, FLOAT, [weights.rows], weights.scales),
    };
  }
}
