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
      if (entry?.dtype !== "F32") throw new Error(`The checkpoint has no float32 tensor named ${name}.`);
      const [from, to] = entry.data_offsets;
      // Copied, because the data need not be aligned.
      const bytes = new Uint8Array(file.subarray(dataStart + from, dataStart + to));
      return { data: new Float32Array(bytes.buffer), shape: entry.shape };
    },
  };
}
