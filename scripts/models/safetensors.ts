export interface FloatTensor {
  data: Float32Array;
  shape: number[];
}

export interface Checkpoint {
  has(name: string): boolean;
  read(name: string): FloatTensor;
}

type Header = Record<string, { dtype: string; shape: number[]; data_offsets: [number, number] } | undefined>;

/** The format is an 8-byte header length, a JSON header, then raw data. A name's `bert.` prefix is optional. */
export function openSafetensors(file: Buffer): Checkpoint {
  const dataStart = 8 + Number(file.readBigUInt64LE(0));
  const header: Header = JSON.parse(file.toString("utf8", 8, dataStart));
  const find = (name: string): Header[string] => header[name] ?? header[`bert.${name}`];
  return {
    has: (name) => find(name) !== undefined,
    read(name) {
      const entry = find(name);
      if (entry?.dtype !== "F32" && entry?.dtype !== "BF16")
        throw new Error(`The checkpoint has no float tensor named ${name}.`);
      const [from, to] = entry.data_offsets;
      // Copied, because the data need not be aligned.
      const { buffer } = new Uint8Array(file.subarray(dataStart + from, dataStart + to));
      // A bfloat16 is the top half of a float32.
      const wide =
        entry.dtype === "F32" ? buffer : new Uint32Array(new Uint16Array(buffer)).map((half) => half << 16).buffer;
      return { data: new Float32Array(wide), shape: entry.shape };
    },
  };
}
