import { type AssetName, readAssetRecords } from "../platform/assets.ts";

const SCALE_BYTES = Float32Array.BYTES_PER_ELEMENT;

/** The input vectors of these tokens, end to end. Each record of the table is a float32 scale and `width` int8 values. */
export async function wordVectors(table: AssetName, width: number, ids: readonly number[]): Promise<Float32Array> {
  const records = await readAssetRecords(table, SCALE_BYTES + width, ids);
  const vectors = new Float32Array(ids.length * width);
  for (const [token, record] of records.entries()) {
    const [scale] = new Float32Array(record, 0, 1);
    const values = new Int8Array(record, SCALE_BYTES);
    for (let at = 0; at < width; at++) vectors[token * width + at] = values[at] * scale;
  }
  return vectors;
}
