import { closeSync, openSync, readFileSync, readSync } from "node:fs";
import { zstdDecompressSync } from "node:zlib";
import { codeOf, MemoryError } from "../core/errors.ts";
import { ASSET_FILES, type AssetName, IS_COMPILED } from "./asset-files.ts";

export type { AssetName };

/** The bytes of a file that the executable carries. */
export function readAsset(name: AssetName): Uint8Array<ArrayBuffer> {
  return whenPrepared(name, readEmbedded);
}

/** Reads a path from the asset table. The build compresses the files that are seldom read. */
export function readEmbedded(path: string): Uint8Array<ArrayBuffer> {
  const bytes = readFileSync(path);
  return path.endsWith(".zst") ? zstdDecompressSync(bytes) : bytes;
}

/** Reads records of `size` bytes out of a large asset, without loading the rest of it. */
export async function readAssetRecords(
  name: AssetName,
  size: number,
  indexes: readonly number[],
): Promise<ArrayBuffer[]> {
  if (IS_COMPILED) {
    // An embedded file has no descriptor to seek in.
    const file = Bun.file(ASSET_FILES[name]);
    return Promise.all(indexes.map((index) => file.slice(index * size, (index + 1) * size).arrayBuffer()));
  }
  const descriptor = whenPrepared(name, (path) => openSync(path, "r"));
  try {
    return indexes.map((index) => {
      const record = new Uint8Array(size);
      readSync(descriptor, record, 0, size, index * size);
      return record.buffer;
    });
  } finally {
    closeSync(descriptor);
  }
}

function whenPrepared<T>(name: AssetName, open: (path: string) => T): T {
  try {
    return open(ASSET_FILES[name]);
  } catch (cause) {
    if (codeOf(cause) !== "ENOENT") throw cause;
    throw new MemoryError("internal", `Cannot load ${name}: it has not been built. Run "npm run assets".`, { cause });
  }
}
