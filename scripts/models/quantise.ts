import type { FloatTensor } from "./safetensors.ts";

export interface Quantised {
  values: Int8Array;
  /** One for each row. */
  scales: Float32Array;
  rows: number;
  columns: number;
}

/** Rounds each row of a matrix to integers in [-limit, limit], with a scale of its own. */
export function quantise({ data, shape: [rows, columns] }: FloatTensor, limit: number): Quantised {
  const values = new Int8Array(data.length);
  const scales = new Float32Array(rows);
  for (let row = 0; row < rows; row++) {
    const [start, end] = [row * columns, (row + 1) * columns];
    let peak = 1e-12;
    for (let at = start; at < end; at++) peak = Math.max(peak, Math.abs(data[at]));
    scales[row] = peak / limit;
    for (let at = start; at < end; at++) values[at] = Math.round(data[at] / scales[row]);
  }
  return { values, scales, rows, columns };
}

export function transposed({ values, rows, columns }: Quantised): Int8Array {
  const result = new Int8Array(values.length);
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) result[column * rows + row] = values[row * columns + column];
  }
  return result;
}

/** The table that models/word-table.ts reads: for each token, a float32 scale and then its int8 values. */
export function wordTable(embeddings: FloatTensor): Uint8Array {
  const { values, scales, rows, columns } = quantise(embeddings, 127);
  const size = Float32Array.BYTES_PER_ELEMENT + columns;
  const table = Buffer.alloc(rows * size);
  for (let row = 0; row < rows; row++) {
    table.set(values.subarray(row * columns, (row + 1) * columns), table.writeFloatLE(scales[row], row * size));
  }
  return table;
}
