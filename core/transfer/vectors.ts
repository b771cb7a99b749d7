import type { VectorModel } from "../ports/store.ts";

/** Vectors as a snapshot holds them. */
export interface EncodedVectors {
  model: string;
  passages: string[];
}

export function encodeVectors(model: string, vectors: readonly Float32Array[]): EncodedVectors {
  return {
    model,
    passages: vectors.map((vector) =>
      Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength).toString("base64"),
    ),
  };
}

/** Undefined unless they are `count` unit vectors of the store's model. The text is then embedded again. */
export function decodeVectors(
  encoded: EncodedVectors,
  { model, width }: VectorModel,
  count: number,
): Float32Array[] | undefined {
  if (encoded.model !== model || encoded.passages.length !== count) return undefined;
  const vectors: Float32Array[] = [];
  for (const passage of encoded.passages) {
    const vector = new Float32Array(width);
    if (Buffer.byteLength(passage, "base64") !== vector.byteLength) return undefined;
    Buffer.from(vector.buffer).write(passage, "base64");
    let squares = 0;
    for (let i = 0; i < width; i++) squares += vector[i] * vector[i];
    if (!(Math.abs(squares - 1) < 0.01)) return undefined;
    vectors.push(vector);
  }
  return vectors;
}
