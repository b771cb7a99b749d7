import { onnx } from "onnx-proto";

export const { FLOAT, UINT8, INT8, INT32, INT64 } = onnx.TensorProto.DataType;
const { INT, INTS, FLOAT: REAL } = onnx.AttributeProto.AttributeType;

/** Operators that ONNX Runtime adds to the standard set. */
const CONTRIBUTED = new Set(["MatMulIntegerToFloat", "MultiHeadAttention", "BiasGelu", "RotaryEmbedding"]);
const ALIGNMENT = 64;

/** An input or output of a graph. A dimension given by name may vary. */
export interface Port {
  name: string;
  type: number;
  dims: (string | number)[];
}

/** Weights kept beside the graphs, so that several graphs share one copy. */
export class WeightFile {
  readonly name: string;
  readonly #offsets = new Map<string, number>();
  readonly #chunks: Uint8Array[] = [];
  #size = 0;

  constructor(name: string) {
    this.name = name;
  }

  /** Stores the data, the first time that its key is seen, and says where it lies. */
  place(key: string, data: ArrayBufferView): onnx.IStringStringEntryProto[] {
    if (!this.#offsets.has(key)) {
      const chunk = new Uint8Array(Math.ceil(data.byteLength / ALIGNMENT) * ALIGNMENT);
      chunk.set(bytesOf(data));
      this.#offsets.set(key, this.#size);
      this.#chunks.push(chunk);
      this.#size += chunk.length;
    }
    const place = { location: this.name, offset: this.#offsets.get(key), length: data.byteLength };
    return Object.entries(place).map(([key, value]) => ({ key, value: String(value) }));
  }

  bytes(): Uint8Array {
    return Buffer.concat(this.#chunks);
  }
}

/** Builds an ONNX graph. Each method returns the name of the value that it adds. */
export class OnnxGraph {
  readonly #nodes: onnx.INodeProto[] = [];
  readonly #initializers: onnx.ITensorProto[] = [];
  readonly #weights: WeightFile;

  constructor(weights: WeightFile) {
    this.#weights = weights;
  }

  weight(name: string, dataType: number, dims: number[], data: ArrayBufferView): string {
    const externalData = this.#weights.place(name, data);
    this.#initializers.push({
      name,
      dataType,
      dims,
      dataLocation: onnx.TensorProto.DataLocation.EXTERNAL,
      externalData,
    });
    return name;
  }

  constant(dataType: number, dims: number[], data: ArrayBufferView): string {
    const name = `c${this.#initializers.length}`;
    this.#initializers.push({ name, dataType, dims, rawData: bytesOf(data) });
    return name;
  }

  float(value: number): string {
    return this.constant(FLOAT, [], Float32Array.of(value));
  }

  ints(values: number[], dims: number[] = [values.length]): string {
    return this.constant(INT64, dims, BigInt64Array.from(values, BigInt));
  }

  op(opType: string, input: string[], attributes: Record<string, number | number[]> = {}): string {
    const attribute = Object.entries(attributes).map(([name, value]) => {
      if (Array.isArray(value)) return { name, type: INTS, ints: value };
      return Number.isInteger(value) ? { name, type: INT, i: value } : { name, type: REAL, f: value };
    });
    const output = `v${this.#nodes.length}`;
    const domain = CONTRIBUTED.has(opType) ? "com.microsoft" : "";
    this.#nodes.push({ opType, input, output: [output], attribute, domain });
    return output;
  }

  encode(inputs: Port[], output: Port, result: string): Uint8Array {
    this.#nodes.push({ opType: "Identity", input: [result], output: [output.name] });
    return onnx.ModelProto.encode({
      irVersion: 9,
      opsetImport: [{ version: 20 }, { domain: "com.microsoft", version: 1 }],
      graph: {
        name: "encoder",
        node: this.#nodes,
        initializer: this.#initializers,
        input: inputs.map(valueInfo),
        output: [valueInfo(output)],
      },
    }).finish();
  }
}

function valueInfo({ name, type, dims }: Port): onnx.IValueInfoProto {
  const dim = dims.map((size) => (typeof size === "string" ? { dimParam: size } : { dimValue: size }));
  return { name, type: { tensorType: { elemType: type, shape: { dim } } } };
}

function bytesOf(data: ArrayBufferView): Uint8Array {
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}
